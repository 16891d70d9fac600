<?php

use MediaWiki\MediaWikiServices;
use MediaWiki\Revision\SlotRecord;

require_once '/usr/share/mediawiki/maintenance/Maintenance.php';
require_once __DIR__ . '/History.php';

/** Plays the events in content/ through MediaWiki in order, with its clock set to each one's time. */
class Seed extends Maintenance {
	private MediaWikiServices $services;

	public function execute() {
		$this->services = MediaWikiServices::getInstance();
		foreach ( glob( __DIR__ . '/content/*.php' ) as $file ) {
			require $file;
		}
		usort( History::$events, static fn ( $a, $b ) => $a[0] <=> $b[0] );
		foreach ( History::$events as [ $time, $account, $method, $title, $arguments ] ) {
			MWTimestamp::setFakeTime( "$time:00" );
			$user = $this->services->getUserFactory()->newFromName( $account );
			if ( $method !== 'register' && !$user->isRegistered() ) {
				$this->fatalError( "$title, $time: $account has no account yet" );
			}
			RequestContext::getMain()->setUser( $user );
			$page = $this->services->getWikiPageFactory()->newFromTitle( Title::newFromTextThrow( $title ) );
			$status = $this->$method( $user, $page, ...$arguments );
			if ( !$status->isOK() ) {
				$this->fatalError( "$title, $time: $status" );
			}
			DeferredUpdates::doUpdates();
		}

		$database = $this->getDB( DB_PRIMARY );
		$database->update( 'page', [ 'page_random = CRC32(page_title) / POW(2, 32)' ], '*', __METHOD__ );
		// Reading a page clears its marks of unseen changes, and then the copy could not be reused.
		$database->update( 'watchlist', [ 'wl_notificationtimestamp' => null ], '*', __METHOD__ );
		$database->delete( 'user_newtalk', '*', __METHOD__ );
	}

	private function register( User $user, WikiPage $page, ?string $password, array $groups ): StatusValue {
		$status = $user->addToDatabase();
		if ( $password !== null ) {
			$status->merge( $user->changeAuthenticationData(
				[ 'username' => $user->getName(), 'password' => $password, 'retype' => $password ]
			) );
			// Opening the watchlist would otherwise make this token, and so change the wiki.
			$user->resetTokenFromOption( 'watchlisttoken' );
			$user->saveSettings();
		}
		$this->services->getUserGroupManager()->addUserToMultipleGroups( $user, $groups );
		$entry = new ManualLogEntry( 'newusers', 'create' );
		$entry->setPerformer( $user );
		$entry->setTarget( $page->getTitle() );
		$entry->setParameters( [ '4::userid' => $user->getId() ] );
		$entry->publish( $entry->insert() );
		return $status;
	}

	private function create( User $user, WikiPage $page, string $summary, string $text ): StatusValue {
		$updater = $page->newPageUpdater( $user );
		$updater->setContent( SlotRecord::MAIN, new WikitextContent( $text ) );
		$updater->saveRevision( CommentStoreComment::newUnsavedComment( $summary ), EDIT_AUTOSUMMARY );
		return $updater->getStatus();
	}

	private function edit( User $user, WikiPage $page, string $summary, string $old, string $new ): StatusValue {
		$text = str_replace( $old, $new, $page->getContent()->getText(), $count );
		if ( $count !== 1 ) {
			return StatusValue::newFatal( 'rawmessage', "\"$old\" occurs $count times" );
		}
		return $this->create( $user, $page, $summary, $text );
	}

	private function comment( User $user, WikiPage $page, string $summary, string $text ): StatusValue {
		$gap = str_starts_with( $text, ':' ) ? "\n" : "\n\n";
		$before = $page->exists() ? $page->getContent()->getText() . $gap : '';
		return $this->create( $user, $page, $summary, $before . $text );
	}

	private function move( User $user, WikiPage $page, string $reason, string $title ): StatusValue {
		$move = $this->services->getMovePageFactory()->newMovePage( $page->getTitle(), Title::newFromTextThrow( $title ) );
		return $move->move( $user, $reason );
	}

	private function protect( User $user, WikiPage $page, string $reason ): StatusValue {
		$cascade = false;
		$levels = [ 'edit' => 'sysop', 'move' => 'sysop' ];
		$expiries = [ 'edit' => 'infinity', 'move' => 'infinity' ];
		return $page->doUpdateRestrictions( $levels, $expiries, $cascade, $reason, $user );
	}

	private function delete( User $user, WikiPage $page, string $reason ): StatusValue {
		return $this->services->getDeletePageFactory()->newDeletePage( $page, $user )->deleteUnsafe( $reason );
	}

	private function block( User $user, WikiPage $page, string $reason ): StatusValue {
		return $this->services->getBlockUserFactory()
			->newBlockUser( $page->getTitle()->getText(), $user, 'infinity', $reason )
			->placeBlockUnsafe();
	}

	private function watch( User $user, WikiPage $page ): StatusValue {
		return $this->services->getWatchlistManager()->addWatchIgnoringRights( $user, $page );
	}
}

$maintClass = Seed::class;
require_once RUN_MAINTENANCE_IF_MAIN;
