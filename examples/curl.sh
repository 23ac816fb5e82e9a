#!/bin/sh
# Sends a few events over HTTP and reads the results. Start `fanfare up` first.
# Every event has an id or is idempotent, so running this twice changes nothing.
set -eu
url=${FANFARE_URL:-http://127.0.0.1:8080}

call_api() {
  path=$1
  shift
  curl --silent --show-error --fail-with-body "$url/v1/$path" "$@"
  echo
}

# With wait=true, the response is sent once the events are visible to every read.
call_api 'events?wait=true' --data-binary @- <<'EVENTS'
{"type":"follow","user":"bo","target":"ana"}
{"type":"post","user":"ana","post":"curl-1","title":"Hello from curl","content":"Hi @bo #hello"}
{"type":"vote","user":"bo","post":"curl-1"}
{"type":"like","user":"bo","post":"curl-1"}
{"type":"click","id":"curl-click-1","board":"examples","topic":"curl"}
{"type":"cart.add","id":"curl-cart-1","user":"bo","item":"tea","quantity":2}
EVENTS

call_api 'posts/curl-1?viewer=bo'
call_api 'users/bo/timeline?limit=1'
call_api 'users/bo/cart'
call_api 'boards/examples?days=2'
