#!/bin/sh
# A question-and-answer forum: tag pages, the top of a month, a thread, a profile and notifications.
# Requires curl and jq. Start `fanfare up` first.
# Every event is idempotent, so running this twice changes nothing.
set -eu
url=${FANFARE_URL:-http://127.0.0.1:8080}

call_api() {
  path=$1
  shift
  curl --silent --show-error --fail-with-body "$url/v1/$path" "$@"
}

# Usage: print_page TITLE JQ_FILTER PATH [CURL_OPTION...]
print_page() {
  title=$1 filter=$2
  shift 2
  response=$(call_api "$@" --get)
  printf '%s\n' "$title"
  printf '%s' "$response" | jq -r "$filter | \"  \" + ."
}

# Tags are groups, because a group can have any name and a hashtag cannot contain "#".
# "up":0 starts a post at 0 votes instead of at its author's +1.
receipt=$(
  call_api 'events?wait=true' --data-binary @- <<'EVENTS'
{"type":"post","post":"forum-q1","user":"mia","time":"2024-05-01T09:00Z","up":0,"groups":["c++","c#"],"title":"How do I call C++ from C#?"}
{"type":"post","post":"forum-q2","user":"noa","time":"2024-05-20T09:00Z","up":0,"groups":["c++"],"title":"What is RAII?"}
{"type":"post","post":"forum-q3","user":"mia","time":"2024-06-02T09:00Z","up":0,"groups":["c#"],"title":"When is a struct boxed?"}
{"type":"post","post":"forum-a1","user":"oli","time":"2024-05-01T10:00Z","up":0,"reply_to":"forum-q1","content":"Rewrite it."}
{"type":"post","post":"forum-a2","user":"noa","time":"2024-05-01T11:00Z","up":0,"reply_to":"forum-q1","content":"Use P/Invoke."}
{"type":"post","post":"forum-c1","user":"mia","time":"2024-05-01T12:00Z","up":0,"reply_to":"forum-a2","content":"That works."}
{"type":"vote","post":"forum-q1","user":"noa","time":"2024-05-02T09:00Z"}
{"type":"vote","post":"forum-a1","user":"mia","time":"2024-05-02T09:00Z","value":-1}
{"type":"vote","post":"forum-a2","user":"mia","time":"2024-05-02T09:00Z"}
{"type":"vote","post":"forum-q2","user":"mia","time":"2024-05-21T09:00Z"}
{"type":"vote","post":"forum-q2","user":"oli","time":"2024-05-21T09:00Z"}
EVENTS
)
# The status is 200 if any event was accepted, so the receipt must be checked.
if [ "$(printf '%s' "$receipt" | jq '.rejected | length')" != 0 ]; then
  echo "events were rejected: $receipt" >&2
  exit 1
fi

questions='.items[] | "\(.title) (votes: \(.votes), answers: \(.replies))"'
print_page 'Newest in c#' "$questions" 'posts?sort=new' --data-urlencode 'group=c#'
print_page 'Top of May 2024 in c++' "$questions" \
  'posts?sort=top&since=2024-05-01&until=2024-06-01' --data-urlencode 'group=c++'
print_page 'Answers to forum-q1' \
  '.items[] | "\(.user): \(.content) (votes: \(.votes))", (.children.items[] | "  \(.user): \(.content)")' \
  'posts/forum-q1/replies?sort=top&depth=2'
print_page 'Profile of noa' '"questions: \(.posts), karma: \(.karma)"' users/noa
print_page 'Notifications of mia' '.items[] | "\(.type) by \(.users[0])"' users/mia/notifications
