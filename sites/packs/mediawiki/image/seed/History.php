<?php

/** What happened to one page. The files in content/ describe the wiki with it. */
class History {
	/** @var array[] Of all pages: a time, an account, a method of Seed, and its arguments. */
	public static array $events = [];

	public function __construct( private string $title ) {
	}

	public function create( string $time, string $account, string $summary, string $text ): self {
		return $this->add( $time, $account, 'create', $summary, $text );
	}

	public function redirect( string $time, string $account, string $target ): self {
		return $this->create( $time, $account, '', "#REDIRECT [[$target]]" );
	}

	/** Replaces a passage, which must occur once. */
	public function edit( string $time, string $account, string $summary, string $old, string $new ): self {
		return $this->add( $time, $account, 'edit', $summary, $old, $new );
	}

	/** Adds text after a passage, which must occur once. */
	public function insert( string $time, string $account, string $summary, string $after, string $text ): self {
		return $this->edit( $time, $account, $summary, $after, $after . $text );
	}

	/** Adds a signed comment at the end. */
	public function comment( string $time, string $account, string $summary, string $text ): self {
		return $this->add( $time, $account, 'comment', $summary, "$text ~~~~" );
	}

	public function move( string $time, string $account, string $reason, string $title ): self {
		$this->add( $time, $account, 'move', $reason, $title );
		$this->title = $title;
		return $this;
	}

	public function protect( string $time, string $account, string $reason ): self {
		return $this->add( $time, $account, 'protect', $reason );
	}

	public function delete( string $time, string $account, string $reason ): self {
		return $this->add( $time, $account, 'delete', $reason );
	}

	/** Creates the account whose user page this is. Without a password nobody can log in to it. */
	public function register( string $time, ?string $password = null, array $groups = [] ): self {
		return $this->add( $time, substr( $this->title, strlen( 'User:' ) ), 'register', $password, $groups );
	}

	/** Blocks the account whose user page this is, for good. */
	public function block( string $time, string $account, string $reason ): self {
		return $this->add( $time, $account, 'block', $reason );
	}

	public function watch( string $time, string $account ): self {
		return $this->add( $time, $account, 'watch' );
	}

	private function add( string $time, string $account, string $method, ...$arguments ): self {
		self::$events[] = [ $time, $account, $method, $this->title, $arguments ];
		return $this;
	}
}

function page( string $title ): History {
	return new History( $title );
}
