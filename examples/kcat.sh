#!/bin/sh
# Writes events directly to Kafka with kcat, as any Kafka client can. Start `fanfare up` first.
set -eu
url=${FANFARE_URL:-http://127.0.0.1:8080}
kafka=${FANFARE_KAFKA:-127.0.0.1:9092}
namespace=${FANFARE_NAMESPACE:-fanfare}

# Fastest: the post id as the record key, and the Java client's partitioner.
kcat -P -b "$kafka" -t "$namespace.posts" -K '|' -X partitioner=murmur2_random <<'EVENTS'
kcat-1|{"type":"post","user":"ana","post":"kcat-1","title":"Hello from kcat"}
EVENTS

# With kcat's default partitioner, or with no key, Fanfare forwards each record to its shard.
kcat -P -b "$kafka" -t "$namespace.votes" -K '|' <<'EVENTS'
kcat-1|{"type":"vote","user":"bo","post":"kcat-1"}
EVENTS
kcat -P -b "$kafka" -t "$namespace.votes" <<'EVENTS'
{"type":"vote","user":"cy","post":"kcat-1"}
{"type":"vote","user":"di","post":"kcat-1"}
EVENTS

# Wait until every acknowledged event is readable. The post has four votes, including its author's.
curl --silent --show-error --fail --output /dev/null -X POST "$url/v1/sync"
curl --silent --show-error --fail-with-body "$url/v1/posts/kcat-1"
echo
