#!/bin/sh
# httpd runs this for every address that ends in a slash.
PATH=/bin
path=${REQUEST_URI%%\?*}
form=
[ "$REQUEST_METHOD" = POST ] && form=$(head -c "${CONTENT_LENGTH:-0}")
session=$(echo "${HTTP_COOKIE:-}" | sed -n 's/.*session=\([0-9a-f]*\).*/\1/p')
user=
[ -f "/state/sessions/$session" ] && user=$(cat "/state/sessions/$session")

field() { httpd -d "$(printf '%s\n' "$form" | tr '&' '\n' | sed -n "s/^$1=//p")" | tr '\t\r\n' '   '; }
escape() { sed 's/&/\&amp;/g; s/</\&lt;/g; s/>/\&gt;/g'; }

# go PATH [COOKIE]. The address is whole, as on a site with a baked-in base URL.
go() {
  printf 'Status: 303 See Other\r\nLocation: http://%s%s\r\n' "$HTTP_HOST" "$1"
  [ -n "${2:-}" ] && printf 'Set-Cookie: session=%s; Path=/; HttpOnly\r\n' "$2"
  printf '\r\n'
  exit
}

# page STATUS TITLE
page() {
  printf 'Status: %s\r\nContent-Type: text/html; charset=utf-8\r\nCache-Control: no-store\r\n\r\n' "$1"
  echo "<!doctype html><html lang=en><title>$2</title><nav><a href=/>Entries</a> <a href=/sign/>Sign</a>"
  if [ -n "$user" ]; then
    echo "<a href=/account/>Account</a> <a href=/logout/>Log out</a>"
  else
    echo "<a href=/login/>Log in</a>"
  fi
  echo "</nav><h1>$2</h1>"
}

if [ -e /state/broken ]; then
  echo "The guestbook is broken" >&2
  page '503 Service Unavailable' 'Out of order'
  exit
fi

case "$REQUEST_METHOD $path" in
  'GET /')
    page '200 OK' 'Welcome to the guestbook'
    echo '<ul id=entries>'
    escape < /data/entries | awk -F '\t' '{ print "<li>" $1 ": " $2 "</li>" }'
    echo '</ul>'
    ;;
  'GET /login/')
    page '200 OK' 'Your account'
    echo '<form method=post><label>Name <input name=name></label>'
    echo '<label>Password <input name=password type=password></label><button>Log in</button></form>'
    ;;
  'POST /login/')
    case "$(field name) $(field password)" in
      'ada ada-secret' | 'bob bob-secret')
        session=$(tr -d - < /proc/sys/kernel/random/uuid)
        field name > "/state/sessions/$session"
        go /account/ "$session"
        ;;
      *) page '200 OK' 'Wrong name or password' ;;
    esac
    ;;
  'GET /logout/')
    [ -n "$user" ] && rm "/state/sessions/$session"
    go /
    ;;
  'GET /account/')
    [ -n "$user" ] || go /login/
    page '200 OK' "Logged in as $user"
    ;;
  'GET /sign/')
    [ -n "$user" ] || go /login/
    page '200 OK' 'Sign the guestbook'
    echo '<form method=post><label>Message <input name=message></label><button>Post</button></form>'
    ;;
  'POST /sign/')
    [ -n "$user" ] || go /login/
    guestbook add "$user" "$(field message)"
    go /
    ;;
  *) page '404 Not Found' 'No such page' ;;
esac
