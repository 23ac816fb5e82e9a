# Served as /openapi.json, with its aliases resolved and without x-parts.
# Tests check it against the router, real responses and the event parser.
openapi: 3.1.0
info:
  title: Fanfare
  version: 0.2.0
  license: {name: Apache-2.0, identifier: Apache-2.0}
  description: |
    Send what people do to `POST /v1/events`, and read rankings, timelines and counts. [Dashboard](.)

    A list takes `limit`, and `cursor` or `page`; ties are ordered by name, descending. Reads have an `ETag`
    and return 304 for a matching `If-None-Match`. Counts are exact 64-bit integers, which a double may round.
    A query parameter that a route does not use is a 400, unless its name starts with `_`.
    A read whose `Accept` allows none of its media types is a 406. Responses of 1 KB or more support gzip.
servers: [{url: ., description: This server}]
security: [{readKey: []}, {writeKey: []}]
tags:
  - {name: events, description: Write to the log}
  - {name: posts, description: "Rankings, threads, likes and short links"}
  - {name: users, description: "Timelines, notifications, relations and carts"}
  - {name: boards, description: "Rankings of topics (whatever was clicked) by day or hour"}
  - {name: leaderboards, description: Users by their kept value}
  - {name: counters, description: Exact sums}
  - {name: lotteries, description: Draws that anyone can check}
  - {name: toolkit, description: Small shared state that goes straight to Redis}
  - {name: server, description: Health}

x-parts:
  access:
    - &public [{}, {readKey: []}, {writeKey: []}]
    - &write [{writeKey: []}]
    - &toolkit {tags: [toolkit], security: *write}
  schemas:
    - &name {$ref: "#/components/schemas/Name"}
    - &string {type: string}
    - &strings {type: array, items: *string}
    - &nullableString {type: [string, "null"]}
    - &boolean {type: boolean}
    - &integer {type: integer, format: int64}
    - &count {<<: *integer, minimum: 0}
    - &date {type: string, format: date}
    - &dateTime {type: string, format: date-time}
    - &seconds {type: number, minimum: 0, maximum: 300}
    - &ttlSeconds {type: number, exclusiveMinimum: 0, maximum: 315360000}
    - &keep {type: string, enum: [max, min, latest, sum]}
    - &next {<<: *nullableString, description: The cursor of the next page.}
    - &list {type: object, required: [items, next]}
    - &hourStart {type: string, format: date-time, description: The start of a UTC hour.}
    - &dateRange
      date: {<<: *date, description: The last day.}
      days: *count
      zone: {<<: *string, description: The time zone that defines day boundaries; UTC for hours.}
      expired: {type: array, items: *string, description: "Days, or hours, that have expired and are not counted."}
    - &boardRange
      <<: *dateRange
      hour: {<<: *hourStart, description: The start of the last hour. Present instead of `date` if the request has `hour` or `hours`.}
      hours: *count
    - &boardRangeList {type: object, required: [items, next, zone, expired]}
    - &progress
      ready: *boolean
      reason: {<<: *nullableString, description: Why it is not ready.}
      failing: {type: [string, "null"], enum: [kafka, redis, processor, null], description: The component to fix first.}
      lag:
        type: object
        description: Its fields are null while no processor measures it, as when Kafka is down.
        required: [events, seconds]
        properties: {events: &nullableCount {<<: *count, type: [integer, "null"]}, seconds: {type: [number, "null"]}}
      totals:
        type: object
        description: Its fields are null while Redis is unavailable or empty.
        required: [applied, duplicates, waiting, rejected, refused]
        properties:
          applied: *nullableCount
          duplicates: *nullableCount
          waiting: {<<: *nullableCount, description: "Votes, edits and deletes whose post has not arrived."}
          rejected: *nullableCount
          refused: {type: [object, "null"], propertyNames: {$ref: "#/components/schemas/RefusalCode"}, additionalProperties: *count}
  events:
    - &sentName {$ref: "#/components/schemas/SentName"}
    - &commonFields
      id: {<<: *sentName, description: "An event whose id was already seen with the same type, key and board or leaderboard changes nothing."}
      time: {$ref: "#/components/schemas/SentTime"}
    - &body
      title: *string
      content: *string
      format: {type: string, enum: [text, markdown, html], description: "How `content` is read to find mentions, hashtags and links. A post without it uses `--text-format`."}
      link: {type: string, pattern: '^[Hh][Tt][Tt][Pp][Ss]?://[^/?#\s]\S*$'}
      mentions: {type: array, items: *sentName, description: Used instead of the @names in the text.}
      groups: {type: array, maxItems: 16, items: *sentName, description: "The post is ranked in each, and in its `group`. An edit replaces them all, `group` included."}
      data: {type: object, description: "Any object, returned with the post."}
    - &amount {<<: *integer, minimum: 1, maximum: 1000000000, default: 1}
    - &initialVotes {<<: *integer, minimum: 0, maximum: 1000000000, description: "An initial vote count, instead of the author's own vote."}
    - &signed {<<: *integer, minimum: -9223372036854775808, maximum: 9223372036854775807}
  parameters:
    - &inPath {in: path, required: true, schema: *name}
    - &post {<<: *inPath, name: post, example: p1}
    - &user {<<: *inPath, name: user, example: ana}
    - &other {<<: *inPath, name: other, example: bo}
    - &board {<<: *inPath, name: board, example: topics}
    - &leaderboard {<<: *inPath, name: leaderboard, example: arcade}
    - &keepParameter {name: keep, in: query, schema: {<<: *keep, default: max}, description: Each `keep` of a name is its own leaderboard.}
    - &lottery {<<: *inPath, name: lottery, example: raffle}
    - &code {<<: *inPath, name: code, description: The end of a link's `short`.}
    - &named {<<: *inPath, name: name, example: jobs}
    - &limit {name: limit, in: query, schema: {type: integer, minimum: 1, maximum: 1000, default: 25}}
    - &cursor {name: cursor, in: query, schema: *string, description: The `next` of the previous page.}
    - &page {name: page, in: query, schema: {type: integer, minimum: 1}, description: "Instead of `cursor`; to 10,000 items deep."}
    - &viewer {name: viewer, in: query, schema: *name, description: "Adds this user's vote and like to each post, and applies their blocks and mutes. Never public."}
    - &lastDay {name: date, in: query, schema: *date, description: The last day; today if absent.}
    - &days {name: days, in: query, schema: {type: integer, minimum: 1, maximum: 30, default: 1}}
    - &lastHour {name: hour, in: query, schema: *string, description: "Any time in the last hour, in any form of an event's `time`; now if absent. Excludes `date` and `days`."}
    - &hours {name: hours, in: query, schema: {type: integer, minimum: 1, maximum: 48}, description: "Sums this many UTC hours instead of days. With only `hour`, it is 1."}
    - &timeout {name: timeout, in: query, schema: {<<: *seconds, default: 30}, description: Seconds.}
    - &wait {name: wait, in: query, schema: {<<: *seconds, default: 0}, description: Seconds.}
    - &ttl {name: ttl, in: query, schema: *ttlSeconds, description: Seconds until it expires.}
    - &lockTtl {<<: *ttl, schema: {<<: *ttlSeconds, default: 30}}
    - &fields {name: fields, in: query, schema: *string, description: "Only these fields of an object, as `a,b`."}
    - &idempotencyKey {name: Idempotency-Key, in: header, schema: *string, description: "For 24 hours, a retry with this key returns the first response."}
  bodies:
    - &value {required: true, content: {application/json: {schema: {description: Any JSON of at most 1 MB.}, example: {theme: dark}}}}
    - &object {required: true, content: {application/json: {schema: {type: object}, example: {theme: dark}}}}
  responses:
    - &problem {$ref: "#/components/responses/Problem"}
    - &noContent {"204": {description: Done.}, default: *problem}
    - &csv {text/csv: {schema: {<<: *string, description: "The items, safe in a spreadsheet. The next page is in the `Link` header."}}}
    - &streamable {<<: *csv, text/event-stream: {schema: {<<: *string, description: "The first page as JSON, on connecting and on each change."}}}
    - &posts {"200": {$ref: "#/components/responses/Posts"}, default: *problem}
    - &usersSince {"200": {$ref: "#/components/responses/UsersSince"}, default: *problem}
    - &users {"200": {$ref: "#/components/responses/Users"}, default: *problem}
    - &receipt {application/json: {schema: {$ref: "#/components/schemas/Receipt"}}}
  operations:
    - &feed {tags: [users], parameters: [*user, *viewer, *limit, *cursor, *page], responses: *posts}
    - &follows {tags: [users], parameters: [*user, *limit, *cursor, *page], responses: *usersSince}
    - &relation {tags: [users], parameters: [*user, *other, *limit, *cursor, *page], responses: *users}

paths:
  /v1/events:
    post:
      operationId: sendEvents
      tags: [events]
      security: *write
      summary: Send events
      description: >
        One event, an array, JSON Lines or CloudEvents (structured, batch or binary), gzipped or not.
        At most 64 KB an event, and 16 MB and 100,000 events a request. A rejected event never stops
        the others, and a duplicate counts as accepted.
      parameters:
        - {name: wait, in: query, schema: {type: boolean, default: false}, description: "Respond once the events are visible to every read, and include rejections by the processor."}
        - *timeout
      requestBody:
        required: true
        content:
          application/json:
            schema:
              oneOf:
                - $ref: "#/components/schemas/Event"
                - {type: array, maxItems: 100000, items: {$ref: "#/components/schemas/Event"}}
            example:
              - {type: post, user: ana, post: p1, title: Hello}
              - {type: vote, user: bo, post: p1}
              - {type: click, topic: coffee}
          application/x-ndjson:
            schema: {<<: *string, description: One event a line.}
            example: '{"type":"click","topic":"tea"}'
          application/cloudevents+json:
            schema: {$ref: "#/components/schemas/CloudEvent"}
            example: &cloudEvent {specversion: "1.0", type: click, source: /shop, id: e1, data: {topic: tea}}
          application/cloudevents-batch+json:
            schema: {type: array, items: {$ref: "#/components/schemas/CloudEvent"}}
            example: [*cloudEvent]
      responses:
        "200": {description: "With `wait`: the accepted events show in every read.", content: *receipt}
        "202": {description: The accepted events are safely in Kafka., content: *receipt}
        "422": {description: None was accepted., content: *receipt}
        default: *problem
  /v1/sync:
    post:
      operationId: sync
      tags: [events]
      security: *write
      summary: Wait until all that Kafka has accepted shows in every read
      description: 504 on timeout, and 503 if a shard has halted.
      parameters: [*timeout]
      responses:
        "200": {description: All accepted events are visible., content: {application/json: {schema: {type: object, required: [synced], properties: {synced: {const: true}}}}}}
        default: *problem

  /v1/posts:
    get:
      operationId: listPosts
      tags: [posts]
      security: *public
      summary: Ranked posts, highest first, or posts by id
      description: A ranking has the posts that match all of `group`, `tag`, `since` and `until`.
      parameters:
        - name: sort
          in: query
          description: By score, time, votes or likes. `likes` leaves out posts that have none.
          schema: {type: string, enum: [score, new, top, likes], default: score}
        - {name: group, in: query, schema: *name}
        - {name: tag, in: query, schema: *name, description: "A hashtag without its `#`, normalized as hashtags are."}
        - {name: since, in: query, schema: *string, description: "Only posts at or after this time, in any form of an event's `time`."}
        - {name: until, in: query, schema: *string, description: Only posts before this time.}
        - name: id
          in: query
          description: Lists these posts in this order instead of a ranking, and omits missing ones. `limit` then defaults to 100, and `sort` and the filters are not allowed.
          schema: {type: array, maxItems: 100, items: *name}
        - *viewer
        - *limit
        - *cursor
        - *page
      responses: *posts
  /v1/posts/{post}:
    get:
      operationId: getPost
      tags: [posts]
      security: *public
      summary: One post
      parameters: [*post, *viewer]
      responses:
        "200": {description: The post., content: {application/json: {schema: {$ref: "#/components/schemas/Post"}}}}
        default: *problem
  /v1/posts/{post}/replies:
    get:
      operationId: listReplies
      tags: [posts]
      security: *public
      summary: Its replies, flat or nested
      description: The post itself may be missing, deleted or hidden.
      parameters:
        - *post
        - name: sort
          in: query
          description: By the lower bound of the Wilson interval of the share of upvotes, by votes, newest first or oldest first.
          schema: {type: string, enum: [best, top, new, old], default: best}
        - name: depth
          in: query
          description: The number of levels. Each reply above the last level has `children`, filled breadth-first up to 1,000 posts a response.
          schema: {type: integer, minimum: 1, maximum: 10, default: 1}
        - *viewer
        - *limit
        - *cursor
        - *page
      responses: *posts
  /v1/posts/{post}/likes:
    get: {operationId: listLikes, tags: [posts], summary: "Who likes it, newest first", parameters: [*post, *limit, *cursor, *page], responses: *usersSince}
  /v1/posts/{post}/likes/{user}:
    get:
      operationId: getLike
      tags: [posts]
      summary: Whether a user likes it
      parameters: [*post, *user]
      responses:
        "200": {description: Yes or no., content: {application/json: {schema: {type: object, required: [liked], properties: {liked: *boolean}}}}}
        default: *problem
  /v1/links/{code}:
    get:
      operationId: getLink
      tags: [posts]
      summary: Where a short link leads
      parameters: [*code]
      responses:
        "200": {description: The link., content: {application/json: {schema: {$ref: "#/components/schemas/Link"}}}}
        default: *problem
  /s/{code}:
    get:
      operationId: followLink
      tags: [posts]
      security: []
      summary: Follow a short link, and count a click on the board `links`
      description: Link-preview bots, crawlers and prefetches are redirected without being counted.
      parameters: [*code]
      responses:
        "302": {description: "To the link's URL, with a Punycode host.", headers: {Location: {schema: *string}}}
        default: *problem

  /v1/users/{user}:
    get:
      operationId: getUser
      tags: [users]
      summary: A user's counts
      parameters: [*user]
      responses:
        "200":
          description: All 0 for an unknown user.
          content:
            application/json:
              schema:
                type: object
                required: [user, followers, following, posts, karma]
                properties: {user: *string, followers: *count, following: *count, posts: *count, karma: {type: integer, description: The sum of `votes` over their live posts.}}
        default: *problem
  /v1/users/{user}/timeline:
    get: {<<: *feed, operationId: listTimeline, summary: The newest posts by the user and by those they follow}
  /v1/users/{user}/inbox:
    get: {<<: *feed, operationId: listInbox, summary: The newest posts by those they follow}
  /v1/users/{user}/posts:
    get: {<<: *feed, operationId: listUserPosts, summary: "Their own posts and reposts, newest first"}
  /v1/users/{user}/replies:
    get: {<<: *feed, operationId: listUserReplies, summary: "Their replies, newest first"}
  /v1/users/{user}/mentions:
    get: {<<: *feed, operationId: listMentions, summary: "Posts that mention them, newest first"}
  /v1/users/{user}/votes:
    get:
      operationId: listUserVotes
      tags: [users]
      summary: Their current votes, newest first
      parameters: [*user, *limit, *cursor, *page]
      responses:
        "200":
          description: Non-zero votes on live posts whose voters are retained, without an author's initial +1.
          content:
            application/json:
              schema:
                <<: *list
                properties:
                  items: {type: array, items: {type: object, required: [post, value, time], properties: {post: *string, value: {type: integer, enum: [1, -1]}, time: *dateTime}}}
                  next: *next
            <<: *csv
        default: *problem
  /v1/users/{user}/likes:
    get:
      operationId: listUserLikes
      tags: [users]
      summary: What they like, newest first
      parameters: [*user, *limit, *cursor, *page]
      responses:
        "200":
          description: Deleted posts are omitted. An id that has no post yet is listed.
          content:
            application/json:
              schema:
                <<: *list
                properties:
                  items: {type: array, items: {type: object, required: [post, time], properties: {post: *string, time: *dateTime}}}
                  next: *next
            <<: *csv
        default: *problem
  /v1/users/{user}/notifications:
    get:
      operationId: listNotifications
      tags: [users]
      summary: Their newest 1,000 notifications
      parameters: [*user, *limit, *cursor, *page]
      responses:
        "200":
          description: Newest first. The likes of one post are one item.
          content:
            application/json:
              schema:
                type: object
                required: [items, next, unread]
                properties:
                  items:
                    type: array
                    items:
                      type: object
                      required: [type, time, post, users, count, unread]
                      properties:
                        type: {type: string, enum: [like, reply, repost, mention, follow]}
                        time: *dateTime
                        post: {<<: *nullableString, description: "The liked post, or the reply, repost or mentioning post. Null for a follow."}
                        users: {type: array, items: *string, maxItems: 3, description: "The newest likers, the author or the follower."}
                        count: {<<: *count, description: "The post's `likes` for a like, otherwise 1."}
                        unread: {<<: *boolean, description: Whether `time` is after the latest `notifications.read`.}
                  next: *next
                  unread: {<<: *count, description: "The number of unread items, at most 100."}
            <<: *streamable
        default: *problem
  /v1/users/{user}/followers:
    get: {<<: *follows, operationId: listFollowers, summary: "Who follows them, newest first"}
  /v1/users/{user}/following:
    get: {<<: *follows, operationId: listFollowing, summary: "Whom they follow, newest first"}
  /v1/users/{user}/blocks:
    get: {<<: *follows, operationId: listBlocks, summary: "Whom they block, newest first"}
  /v1/users/{user}/mutes:
    get: {<<: *follows, operationId: listMutes, summary: "Whom they mute, newest first"}
  /v1/users/{user}/following/{other}:
    get:
      operationId: getFollow
      tags: [users]
      summary: Whether two users follow each other
      parameters: [*user, *other]
      responses:
        "200":
          description: Each way.
          content: {application/json: {schema: {type: object, required: [following, followed_by], properties: {following: *boolean, followed_by: *boolean}}}}
        default: *problem
  /v1/users/{user}/common/{other}:
    get: {<<: *relation, operationId: listCommon, summary: Whom both follow}
  /v1/users/{user}/via/{other}:
    get: {<<: *relation, operationId: listVia, summary: Those whom the user follows who follow the other}
  /v1/users/{user}/suggestions:
    get:
      operationId: listSuggestions
      tags: [users]
      summary: Whom they might follow
      description: Exact over the newest 1,000 follows at each step.
      parameters: [*user, {name: via, in: query, schema: *name, description: Only those whom this user follows.}, *limit, *cursor, *page]
      responses:
        "200":
          description: Each is followed by `mutual` of those whom the user follows, most first.
          content:
            application/json:
              schema:
                <<: *list
                properties:
                  items: {type: array, items: {type: object, required: [user, mutual], properties: {user: *string, mutual: *count}}}
                  next: *next
            <<: *csv
        default: *problem
  /v1/users/{user}/cart:
    get:
      operationId: getCart
      tags: [users]
      summary: Their whole cart
      parameters: [*user]
      responses:
        "200":
          description: The lines in order of item, their number, and the sum of their quantities.
          content:
            application/json:
              schema:
                type: object
                required: [items, lines, quantity, updated]
                properties:
                  items: {type: array, items: {type: object, required: [item, quantity], properties: {item: *string, quantity: *count}}}
                  lines: *count
                  quantity: *count
                  updated: {<<: *dateTime, type: [string, "null"], description: The latest time among the cart's events.}
            <<: *csv
        default: *problem
  /v1/carts:
    get:
      operationId: listCarts
      tags: [users]
      summary: The carts that are not empty
      parameters:
        - {name: updated_before, in: query, schema: *string, description: "Only carts whose `updated` is earlier. Any form of an event's `time`."}
        - *limit
        - *cursor
        - *page
      responses:
        "200":
          description: Oldest first.
          content:
            application/json:
              schema:
                <<: *list
                properties:
                  items:
                    type: array
                    items: {type: object, required: [user, updated, lines, quantity], properties: {user: *string, updated: *dateTime, lines: *count, quantity: *count}}
                  next: *next
            <<: *csv
        default: *problem

  /v1/boards:
    get:
      operationId: listBoards
      tags: [boards]
      security: *public
      summary: Each board, with its first and last day
      parameters: [*limit, *cursor, *page]
      responses:
        "200":
          description: The board `links` is never public.
          content:
            application/json:
              schema:
                <<: *list
                properties:
                  items: {type: array, items: {type: object, required: [board, first, last], properties: {board: *string, first: *date, last: *date}}}
                  next: *next
            <<: *streamable
        default: *problem
  /v1/boards/{board}:
    get:
      operationId: getBoard
      tags: [boards]
      security: *public
      summary: The top topics of a day or an hour, or of several summed
      parameters:
        - *board
        - *lastDay
        - *days
        - *lastHour
        - *hours
        - {name: around, in: query, schema: *name, description: "Centers the page on this topic; 404 if its count is 0. `next` continues downward."}
        - *limit
        - *cursor
        - *page
      responses:
        "200":
          description: Highest count first.
          content:
            application/json:
              schema:
                <<: *boardRangeList
                properties: {items: {type: array, items: {$ref: "#/components/schemas/Place"}}, next: *next, <<: *boardRange}
            <<: *streamable
        default: *problem
  /v1/boards/{board}/series:
    get:
      operationId: getSeries
      tags: [boards]
      security: *public
      summary: Counts by day or by hour
      parameters:
        - *board
        - *lastDay
        - *days
        - *lastHour
        - *hours
        - {name: topic, in: query, schema: {type: array, maxItems: 100, items: *name}, description: "With none, the board's totals."}
        - *limit
        - *cursor
        - *page
      responses:
        "200":
          description: One item for each day (with `date`) or hour (with `hour`) and topic, zeros too, oldest first. Set `limit` high enough for all of them.
          content:
            application/json:
              schema:
                <<: *boardRangeList
                properties:
                  items: {type: array, items: {type: object, required: [topic, count], properties: {date: *date, hour: *hourStart, topic: *nullableString, count: *count}}}
                  next: *next
                  <<: *boardRange
            <<: *streamable
        default: *problem
  /v1/boards/{board}/topics/{topic}:
    get:
      operationId: getTopic
      tags: [boards]
      security: *public
      summary: One topic's rank, count and distinct users
      parameters: [*board, {<<: *inPath, name: topic, example: coffee}, *lastDay, *days, *lastHour, *hours]
      responses:
        "200":
          description: Its rank, count and users.
          content:
            application/json:
              schema:
                type: object
                required: [rank, topic, count, users, zone, expired]
                properties:
                  rank: {type: [integer, "null"], minimum: 1, description: Null at a count of 0.}
                  topic: *string
                  count: *count
                  users: {<<: *nullableCount, description: "Distinct `user` values of its clicks, with a standard error of 0.6%. Null for hours."}
                  <<: *boardRange
        default: *problem
  /v1/boards/{board}/summary:
    get:
      operationId: getBoardSummary
      tags: [boards]
      security: *public
      summary: A board's total count and distinct users
      parameters: [*board, *lastDay, *days]
      responses:
        "200":
          description: Its count and users.
          content:
            application/json:
              schema:
                type: object
                required: [count, users, date, days, zone, expired]
                properties:
                  count: *count
                  users: {<<: *count, description: "Distinct `user` values of its clicks, with a standard error of 0.6%."}
                  <<: *dateRange
        default: *problem

  /v1/leaderboards:
    get:
      operationId: listLeaderboards
      tags: [leaderboards]
      security: *public
      summary: Every leaderboard, with its number of users
      parameters: [*limit, *cursor, *page]
      responses:
        "200":
          description: By name, then by `keep`.
          content:
            application/json:
              schema:
                <<: *list
                properties:
                  items: {type: array, items: {type: object, required: [leaderboard, keep, users], properties: {leaderboard: *string, keep: *keep, users: *count}}}
                  next: *next
            <<: *csv
        default: *problem
  /v1/leaderboards/{leaderboard}:
    get:
      operationId: getLeaderboard
      tags: [leaderboards]
      security: *public
      summary: Users by rank
      parameters:
        - *leaderboard
        - *keepParameter
        - {name: around, in: query, schema: *name, description: "Centers the page on this user; 404 if they are not ranked. `next` continues downward."}
        - {name: followed_by, in: query, schema: *name, description: "Ranks this user and those whom they follow, among themselves. Never public."}
        - *limit
        - *cursor
        - *page
      responses:
        "200":
          description: Best first.
          content:
            application/json: {schema: {<<: *list, properties: {items: {type: array, items: {$ref: "#/components/schemas/LeaderboardEntry"}}, next: *next}}}
            <<: *streamable
        default: *problem
  /v1/leaderboards/{leaderboard}/users/{user}:
    get:
      operationId: getLeaderboardEntry
      tags: [leaderboards]
      security: *public
      summary: One user's rank and value; 404 if they are not ranked
      parameters: [*leaderboard, *user, *keepParameter]
      responses:
        "200": {description: Their rank and value., content: {application/json: {schema: {$ref: "#/components/schemas/LeaderboardEntry"}}}}
        default: *problem

  /v1/counters:
    get:
      operationId: listCounters
      tags: [counters]
      security: *public
      summary: Every counter
      parameters: [*limit, *cursor, *page]
      responses:
        "200":
          description: A page of counters.
          content:
            application/json: {schema: {<<: *list, properties: {items: {type: array, items: {$ref: "#/components/schemas/Counter"}}, next: *next}}}
            <<: *csv
        default: *problem
  /v1/counters/{counter}:
    get:
      operationId: getCounter
      tags: [counters]
      security: *public
      summary: One counter
      parameters: [{<<: *inPath, name: counter, example: page-views}]
      responses:
        "200": {description: 0 for an unknown counter., content: {application/json: {schema: {$ref: "#/components/schemas/Counter"}}}}
        default: *problem

  /v1/lotteries/{lottery}:
    get:
      operationId: getLottery
      tags: [lotteries]
      security: *public
      summary: A lottery and its draws
      description: A lottery that exceeds the memory limit of one page is a 400. Page through its `draws` instead.
      parameters: [*lottery]
      responses:
        "200":
          description: Draws are oldest first. Winners have the lowest SHA-256 of `seed + "\n" + user`, in that order.
          content:
            application/json:
              schema:
                type: object
                required: [lottery, entrants, draws]
                properties:
                  lottery: *string
                  entrants: *count
                  draws:
                    type: array
                    items:
                      type: object
                      required: [id, seed, entrants, winners]
                      properties: {id: *string, seed: *string, entrants: *count, winners: {type: array, items: *nullableString}}
        default: *problem
  /v1/lotteries/{lottery}/draws:
    get:
      operationId: listDraws
      tags: [lotteries]
      security: *public
      summary: A lottery's draws, newest first
      parameters: [*lottery, *limit, *cursor, *page]
      responses:
        "200":
          description: A page of draws, without their winners.
          content:
            application/json:
              schema:
                <<: *list
                properties:
                  items:
                    type: array
                    items: {type: object, required: [id, seed, entrants, winner_count], properties: {id: *string, seed: *string, entrants: *count, winner_count: *count}}
                  next: *next
                  total: *count
                  entrants: {<<: *count, description: The lottery's current entrants.}
            <<: *csv
        default: *problem
  /v1/lotteries/{lottery}/draws/{draw}/winners:
    get:
      operationId: listWinners
      tags: [lotteries]
      security: *public
      summary: A draw's winners, lowest hash first
      parameters: [*lottery, {<<: *inPath, name: draw, example: first}, *limit, *cursor, *page]
      responses:
        "200":
          description: A page of winners.
          content:
            application/json:
              schema:
                <<: *list
                properties:
                  items: {type: array, items: {type: object, required: [rank, user], properties: {rank: *count, user: *nullableString}}}
                  next: *next
                  total: *count
            <<: *csv
        default: *problem
  /v1/lotteries/{lottery}/entrants:
    get: {operationId: listEntrants, tags: [lotteries], summary: Who has entered, parameters: [*lottery, *limit, *cursor, *page], responses: *users}
  /v1/lotteries/{lottery}/entrants/{user}:
    get:
      operationId: getEntered
      tags: [lotteries]
      summary: Whether a user has entered
      parameters: [*lottery, *user]
      responses:
        "200": {description: Yes or no., content: {application/json: {schema: {type: object, required: [entered], properties: {entered: *boolean}}}}}
        default: *problem

  /v1/cache/{key}:
    parameters: [{<<: *inPath, name: key, example: greeting}]
    put: {<<: *toolkit, operationId: putCached, summary: Store a value, parameters: [*ttl], requestBody: *value, responses: *noContent}
    get:
      <<: *toolkit
      operationId: getCached
      summary: Read a value; 404 if it is absent or has expired
      parameters: [*fields]
      responses: {"200": {description: The value., content: {application/json: {schema: {}}}}, default: *problem}
    patch: {<<: *toolkit, operationId: patchCached, summary: Set some fields of an object, parameters: [*ttl], requestBody: *object, responses: *noContent}
    delete: {<<: *toolkit, operationId: deleteCached, summary: Remove a value, responses: *noContent}
  /v1/cache:
    put: {<<: *toolkit, operationId: putAllCached, summary: "Store several values, given by key", parameters: [*ttl], requestBody: *object, responses: *noContent}
    get:
      <<: *toolkit
      operationId: getAllCached
      summary: Read several values
      parameters: [{name: key, in: query, required: true, schema: {type: array, minItems: 1, maxItems: 1000, items: *name}, example: [theme]}]
      responses: {"200": {description: The values by key., content: {application/json: {schema: {type: object}}}}, default: *problem}
  /v1/sessions:
    post:
      <<: *toolkit
      operationId: createSession
      summary: Start a session
      parameters: [{<<: *ttl, schema: {<<: *ttlSeconds, default: 1800}}, *idempotencyKey]
      requestBody: *object
      responses:
        "201": {description: "Its id, which cannot be guessed.", content: {application/json: {schema: {type: object, required: [id], properties: {id: *string}}}}}
        default: *problem
  /v1/sessions/{id}:
    parameters: [{<<: *inPath, name: id}]
    get:
      <<: *toolkit
      operationId: getSession
      summary: Read a session, and renew it
      parameters: [*fields]
      responses: {"200": {description: Its object., content: {application/json: {schema: {type: object}}}}, default: *problem}
    patch: {<<: *toolkit, operationId: patchSession, summary: Set some of its fields, requestBody: *object, responses: *noContent}
    delete: {<<: *toolkit, operationId: deleteSession, summary: End a session, responses: *noContent}
  /v1/locks/{name}:
    post:
      <<: *toolkit
      operationId: acquireLock
      summary: Acquire a lock; 409 if it is held
      parameters: [*named, *lockTtl, *wait, *idempotencyKey]
      responses:
        "200":
          description: The holder's token, and a fencing token that increases with each holder.
          content: {application/json: {schema: {type: object, required: [token, fence], properties: {token: *string, fence: *count}}}}
        default: *problem
  /v1/locks/{name}/{token}:
    parameters: [*named, {<<: *inPath, name: token}]
    put: {<<: *toolkit, operationId: extendLock, summary: Extend a lock; 409 for anyone but its holder, parameters: [*lockTtl], responses: *noContent}
    delete: {<<: *toolkit, operationId: releaseLock, summary: Release a lock; 409 for anyone but its holder, responses: *noContent}
  /v1/lists/{name}:
    parameters: [*named]
    post:
      <<: *toolkit
      operationId: push
      summary: Push a value
      parameters: [*idempotencyKey]
      requestBody: *value
      responses:
        "200": {description: The new length., content: {application/json: {schema: {type: object, required: [length], properties: {length: *count}}}}}
        default: *problem
    get:
      <<: *toolkit
      operationId: listValues
      summary: List the values
      parameters: [*limit, *cursor, *page]
      responses:
        "200": {description: A page of values., content: {application/json: {schema: {<<: *list, properties: {items: {type: array, items: {}}, next: *next, total: *count}}}}}
        default: *problem
  /v1/lists/{name}/pop:
    post:
      <<: *toolkit
      operationId: pop
      summary: Pop a value, as from a queue or a stack
      parameters: [*named, {name: from, in: query, schema: {type: string, enum: [oldest, newest], default: oldest}}, *wait, *idempotencyKey]
      responses:
        "200": {description: The value., content: {application/json: {schema: {type: object, required: [value], properties: {value: {}}}}}}
        "204": {description: The list is empty.}
        default: *problem
  /v1/serials/{name}:
    post:
      <<: *toolkit
      operationId: takeSerials
      summary: Allocate a block of unique numbers
      parameters: [*named, {name: count, in: query, schema: *amount}, *idempotencyKey]
      responses:
        "200": {description: The block., content: {application/json: {schema: {type: object, required: [first, last], properties: {first: *count, last: *count}}}}}
        default: *problem

  /v1/status:
    get:
      operationId: getStatus
      tags: [server]
      security: *public
      summary: Whether the pipeline is ready, its lag and its totals
      description: Where reads need a key, a request without one gets only `ready`.
      responses:
        "200": {description: Ready., content: &status {application/json: {schema: {$ref: "#/components/schemas/Status"}}}}
        "503":
          description: Not ready.
          content:
            <<: *status
            application/problem+json: {schema: {anyOf: [$ref: "#/components/schemas/Status", $ref: "#/components/schemas/Problem"]}}
        default: *problem
  /healthz:
    get:
      operationId: getLiveness
      tags: [server]
      security: []
      summary: Liveness probe; independent of Kafka and Redis
      responses: {"200": {description: The process responds., content: &probe {text/plain: {schema: *string}}}, default: *problem}
  /readyz:
    get:
      operationId: getReadiness
      tags: [server]
      security: []
      summary: Readiness probe; whether this server can serve reads
      parameters: [{name: exclude, in: query, description: "Stay ready without Redis, to keep accepting events.", schema: {type: string, enum: [redis]}}]
      responses:
        "200": {description: Ready., content: *probe}
        "503": {description: Not ready., content: {<<: *probe, application/problem+json: {schema: {$ref: "#/components/schemas/Problem"}}}}
        default: *problem
  /metrics:
    get:
      operationId: getMetrics
      tags: [server]
      summary: Metrics for Prometheus
      responses: {"200": {description: Prometheus's text format., content: {text/plain: {schema: *string}}}, default: *problem}

components:
  securitySchemes:
    readKey: {type: http, scheme: bearer, description: "`--read-key`. Not needed by default, nor for public reads under `--public-reads`."}
    writeKey: {type: http, scheme: bearer, description: "`--write-key`, if the server has one. It also reads."}

  responses:
    Problem:
      description: An RFC 9457 problem. A 400 names the parameter; 429 and 503 come with `Retry-After`.
      content: {application/problem+json: {schema: {$ref: "#/components/schemas/Problem"}}}
    Posts:
      description: A page of posts.
      content:
        application/json: {schema: {<<: *list, properties: {items: {type: array, items: {$ref: "#/components/schemas/Post"}}, next: *next}}}
        <<: *streamable
    Users:
      description: A page of users.
      content:
        application/json:
          schema:
            <<: *list
            properties:
              items: {type: array, items: {type: object, required: [user], properties: {user: *string}}}
              next: *next
              total: {<<: *count, description: For entrants only.}
        <<: *csv
    UsersSince:
      description: A page of users, each with the time of their like or follow.
      content:
        application/json:
          schema:
            type: object
            required: [items, next, total]
            properties:
              items: {type: array, items: {type: object, required: [user, time], properties: {user: *string, time: *dateTime}}}
              next: *next
              total: *count
        <<: *csv

  schemas:
    Event:
      description: >
        One flat object. The schemas give each field's plain form. Fanfare also reads `null` as
        absent, a number in a string, and `type` in any letter case. It ignores other fields, and
        names them in the receipt.
      oneOf:
        - $ref: "#/components/schemas/event.post"
        - $ref: "#/components/schemas/event.post.edit"
        - $ref: "#/components/schemas/event.post.delete"
        - $ref: "#/components/schemas/event.vote"
        - $ref: "#/components/schemas/event.like"
        - $ref: "#/components/schemas/event.unlike"
        - $ref: "#/components/schemas/event.follow"
        - $ref: "#/components/schemas/event.unfollow"
        - $ref: "#/components/schemas/event.block"
        - $ref: "#/components/schemas/event.unblock"
        - $ref: "#/components/schemas/event.mute"
        - $ref: "#/components/schemas/event.unmute"
        - $ref: "#/components/schemas/event.user.ban"
        - $ref: "#/components/schemas/event.user.unban"
        - $ref: "#/components/schemas/event.user.erase"
        - $ref: "#/components/schemas/event.notifications.read"
        - $ref: "#/components/schemas/event.click"
        - $ref: "#/components/schemas/event.count"
        - $ref: "#/components/schemas/event.score"
        - $ref: "#/components/schemas/event.cart.add"
        - $ref: "#/components/schemas/event.cart.set"
        - $ref: "#/components/schemas/event.cart.remove"
        - $ref: "#/components/schemas/event.cart.clear"
        - $ref: "#/components/schemas/event.lottery.enter"
        - $ref: "#/components/schemas/event.lottery.draw"
    event.post:
      description: A user publishes a post. `post` defaults to `id`; with neither, the receipt contains the generated id. It has at most one of `reply_to` and `repost_of`, which name another post.
      type: object
      required: [type, user]
      properties: {type: {const: post}, user: *sentName, post: *sentName, group: *sentName, reply_to: *sentName, repost_of: *sentName, <<: [*body, *commonFields], up: *initialVotes, down: *initialVotes}
      examples: [{type: post, id: e1, user: ana, post: p1, title: Hello, content: "Hi @bo #intro", link: "https://example.com/", data: {pinned: true}}]
    event.post.edit:
      description: Replaces the fields that it carries.
      type: object
      required: [type, post]
      properties: {type: {const: post.edit}, post: *sentName, <<: [*body, *commonFields]}
      examples: [{type: post.edit, post: p1, title: Hello again}]
    event.post.delete:
      description: Removes a post from every response, permanently.
      type: object
      required: [type, post]
      properties: {type: {const: post.delete}, post: *sentName, <<: *commonFields}
      examples: [{type: post.delete, post: p0}]
    event.vote:
      description: Sets a user's only vote on a post; 0 removes it.
      type: object
      required: [type, user, post]
      properties: {type: {const: vote}, user: *sentName, post: *sentName, value: {type: integer, enum: [1, 0, -1], default: 1}, <<: *commonFields}
      examples: [{type: vote, user: bo, post: p1}]
    event.like:
      description: A user likes a post, or anything else that has an id.
      type: object
      required: [type, user, post]
      properties: {type: {const: like}, user: *sentName, post: *sentName, <<: *commonFields}
      examples: [{type: like, user: bo, post: p1}]
    event.unlike:
      description: Removes a like.
      type: object
      required: [type, user, post]
      properties: {type: {const: unlike}, user: *sentName, post: *sentName, <<: *commonFields}
      examples: [{type: unlike, user: cy, post: p1}]
    event.follow:
      description: A user follows `target`, who must be someone else.
      type: object
      required: [type, user, target]
      properties: {type: {const: follow}, user: *sentName, target: *sentName, <<: *commonFields}
      examples: [{type: follow, user: ana, target: bo}]
    event.unfollow:
      description: Removes a follow.
      type: object
      required: [type, user, target]
      properties: {type: {const: unfollow}, user: *sentName, target: *sentName, <<: *commonFields}
      examples: [{type: unfollow, user: ana, target: di}]
    event.block:
      description: Hides the two users' posts from each other.
      type: object
      required: [type, user, target]
      properties: {type: {const: block}, user: *sentName, target: *sentName, <<: *commonFields}
      examples: [{type: block, user: ana, target: troll}]
    event.unblock:
      description: Removes a block.
      type: object
      required: [type, user, target]
      properties: {type: {const: unblock}, user: *sentName, target: *sentName, <<: *commonFields}
      examples: [{type: unblock, user: ana, target: troll}]
    event.mute:
      description: Hides the target's posts from the user.
      type: object
      required: [type, user, target]
      properties: {type: {const: mute}, user: *sentName, target: *sentName, <<: *commonFields}
      examples: [{type: mute, user: ana, target: troll}]
    event.unmute:
      description: Removes a mute.
      type: object
      required: [type, user, target]
      properties: {type: {const: unmute}, user: *sentName, target: *sentName, <<: *commonFields}
      examples: [{type: unmute, user: ana, target: troll}]
    event.user.ban:
      description: Hides a user and their posts from every read.
      type: object
      required: [type, user]
      properties: {type: {const: user.ban}, user: *sentName, <<: *commonFields}
      examples: [{type: user.ban, user: spammer}]
    event.user.unban:
      description: Removes a ban.
      type: object
      required: [type, user]
      properties: {type: {const: user.unban}, user: *sentName, <<: *commonFields}
      examples: [{type: user.unban, user: spammer}]
    event.user.erase:
      description: Hides a user permanently. The next `fanfare compact` removes their events.
      type: object
      required: [type, user]
      properties: {type: {const: user.erase}, user: *sentName, <<: *commonFields}
      examples: [{type: user.erase, user: spammer}]
    event.notifications.read:
      description: Marks the user's notifications as read, up to `time`.
      type: object
      required: [type, user]
      properties: {type: {const: notifications.read}, user: *sentName, <<: *commonFields}
      examples: [{type: notifications.read, user: ana}]
    event.click:
      description: Adds `count` to a topic on a board, on the day of the event's time.
      type: object
      required: [type, topic]
      properties: {type: {const: click}, topic: *sentName, board: {<<: *sentName, default: topics}, count: *amount, user: {<<: *sentName, description: "Who clicked, for the counts of distinct users."}, <<: *commonFields}
      examples: [{type: click, topic: coffee}]
    event.count:
      description: Adds `by` to a counter.
      type: object
      required: [type, counter]
      properties: {type: {const: count}, counter: *sentName, by: {<<: *signed, default: 1}, <<: *commonFields}
      examples: [{type: count, counter: page-views}]
    event.score:
      description: Submits a value to a leaderboard, which keeps each user's highest, lowest, latest or summed value.
      type: object
      required: [type, leaderboard, user, value]
      properties:
        type: {const: score}
        leaderboard: *sentName
        user: *sentName
        value: {<<: *integer, minimum: -9007199254740991, maximum: 9007199254740991}
        keep: {<<: *keep, default: max}
        <<: *commonFields
      examples: [{type: score, leaderboard: arcade, user: ana, value: 900}]
    event.cart.add:
      description: Adds to a line of a cart. A line at 0 or below is removed.
      type: object
      required: [type, user, item]
      properties: {type: {const: cart.add}, user: *sentName, item: *sentName, quantity: {<<: *signed, default: 1}, <<: *commonFields}
      examples: [{type: cart.add, user: ana, item: tent}]
    event.cart.set:
      description: Sets a line of a cart.
      type: object
      required: [type, user, item, quantity]
      properties: {type: {const: cart.set}, user: *sentName, item: *sentName, quantity: *signed, <<: *commonFields}
      examples: [{type: cart.set, user: ana, item: rope, quantity: 2}]
    event.cart.remove:
      description: Removes a line of a cart.
      type: object
      required: [type, user, item]
      properties: {type: {const: cart.remove}, user: *sentName, item: *sentName, <<: *commonFields}
      examples: [{type: cart.remove, user: ana, item: tent}]
    event.cart.clear:
      description: Empties a cart.
      type: object
      required: [type, user]
      properties: {type: {const: cart.clear}, user: *sentName, <<: *commonFields}
      examples: [{type: cart.clear, user: bo}]
    event.lottery.enter:
      description: Enters a user, once.
      type: object
      required: [type, lottery, user]
      properties: {type: {const: lottery.enter}, lottery: *sentName, user: *sentName, <<: *commonFields}
      examples: [{type: lottery.enter, lottery: raffle, user: ana}]
    event.lottery.draw:
      description: Draws among those who entered before it. Its `id` names the draw.
      type: object
      required: [type, lottery, id]
      properties:
        type: {const: lottery.draw}
        lottery: *sentName
        winners: *amount
        seed: {<<: *sentName, description: "If absent, Fanfare picks one that entrants cannot predict."}
        repeat: {type: boolean, default: false, description: Whether earlier winners may win again.}
        <<: *commonFields
      examples: [{type: lottery.draw, lottery: raffle, id: first}]
    CloudEvent:
      description: The event's id is made of `source` and `id`, and its fields are in `data`.
      type: object
      required: [specversion, type, source, id]
      additionalProperties: true
      properties: {specversion: {const: "1.0"}, type: *string, source: *string, id: *string, time: *dateTime, data: {type: object}}
    Name:
      description: 1 to 512 bytes of UTF-8 with no control character, compared byte for byte.
      type: string
      minLength: 1
      maxLength: 512
      pattern: '^[^\x00-\x1F\x7F-\x9F]*$'
    SentName:
      description: An integer is converted to its decimal string.
      oneOf: [*name, {type: integer}]
    SentTime:
      description: >
        When it happened; if absent, when it reached Kafka. RFC 3339 or another form that starts with
        the year, or epoch seconds, or epoch milliseconds (from 10^11).
      type: [string, number]
      examples: ["2024-05-01T09:30:00Z", "2024-05-01 09:30:00 UTC", "2019/10/22", "20191022", 1714555800, 1714555800.25, 1714555800250]
    RefusalCode:
      description: Why an event was rejected.
      type: string
      oneOf:
        - {const: malformed, description: It could not be read as one JSON object.}
        - {const: unknown_type, description: Its type is not one of Fanfare's.}
        - {const: missing_field, description: It lacks a field that its type needs.}
        - {const: invalid_field, description: A field has a value that it cannot have.}
        - {const: too_large, description: It exceeds the limit on an event's size or nesting.}
        - {const: time_in_future, description: Its time is over an hour after its arrival. Check the sender's clock and zone.}
        - {const: post_exists, description: A different post already has its id.}
        - {const: voting_closed, description: The vote was cast after the post's voting days had ended.}
        - {const: out_of_range, description: "It would take a counter, a cart, a topic or a draw past its limit."}
        - {const: too_late, description: "It arrived after the state for its day or post had expired, so it could be a duplicate. A rebuild with a longer retention setting applies it."}
        - {const: internal_error, description: "A bug in Fanfare made the record, or one of its effects, fail. It was skipped. A rebuild with a fixed version applies it."}
    Receipt:
      type: object
      required: [accepted, rejected, posts, ignored]
      properties:
        accepted: *count
        rejected:
          type: array
          items:
            type: object
            required: [index, code, message]
            properties: {index: {<<: *count, description: "Its index in the request, from 0."}, code: {$ref: "#/components/schemas/RefusalCode"}, message: *string}
        posts: {<<: *strings, description: The ids of the accepted posts.}
        ignored: {<<: *strings, description: "The names of ignored fields, which can reveal a typo."}
    Post:
      type: object
      required: [id, user, time, title, content, format, link, group, groups, reply_to, repost_of, votes, up, down, score, likes, replies, reposts, mentions, hashtags, links]
      properties:
        id: *string
        user: *string
        time: *dateTime
        title: *nullableString
        content: *nullableString
        format: {enum: [text, markdown, html, null], description: Null if neither the post nor an edit gave one.}
        link: *nullableString
        group: {<<: *nullableString, description: The first of `groups`.}
        groups: *strings
        data: {type: [object, "null"], description: Never public.}
        votes: {<<: *integer, description: "`up` minus `down`."}
        up: *count
        down: *count
        score: {<<: *integer, description: "Its time in epoch seconds, plus `--vote-points` for each of `votes` or, with `--score-formula log`, 45,000 for each power of ten."}
        likes: *count
        reply_to: *nullableString
        repost_of: *nullableString
        replies: {<<: *count, description: The number of live direct replies.}
        reposts: {<<: *count, description: The number of live reposts.}
        original:
          description: Only in a repost. The shared post without its own `original`, or null if it is missing or hidden.
          oneOf: [{$ref: "#/components/schemas/Post"}, {type: "null"}]
        children:
          description: Only in a list of replies with `depth`. The first `limit` replies to this one; `next` is a cursor for its own `replies` route.
          <<: *list
          properties: {items: {type: array, items: {$ref: "#/components/schemas/Post"}}, next: *next}
        mentions: *strings
        hashtags: *strings
        links: {type: array, items: {$ref: "#/components/schemas/Link"}}
        viewer:
          type: object
          required: [vote, liked]
          properties: {vote: {enum: [1, 0, -1, null], description: Null once the voters have expired.}, liked: *boolean}
    Link:
      type: object
      required: [url, short]
      properties: {url: *string, short: {type: string, pattern: ^/s/, description: A path on this server.}}
    Place:
      type: object
      required: [rank, topic, count]
      properties: {rank: {type: integer, minimum: 1}, topic: *string, count: *count}
    LeaderboardEntry:
      type: object
      required: [rank, user, value]
      properties: {rank: {type: integer, minimum: 1, description: "Equal values share a rank: 1, 2, 2, 4."}, user: *string, value: *integer}
    Counter:
      type: object
      required: [counter, value]
      properties: {counter: *string, value: *integer}
    Problem:
      type: object
      required: [title, status, code, detail]
      properties:
        <<: &cause
          type: *string
          title: *string
          status: {type: integer}
          code: {<<: *string, description: "A machine-readable code, such as `invalid_parameter` or `not_found`."}
          detail: {<<: *string, description: A human-readable explanation.}
        receipt: {$ref: "#/components/schemas/Receipt", description: Present if the events reached Kafka before the wait failed.}
    Status:
      type: object
      description: When not ready, it has a problem's fields too.
      required: [ready]
      properties:
        <<: [*progress, *cause]
        zone: *string
        today: *date
        generation: {<<: *string, description: Changes with each rebuild.}
        settings: {type: object, additionalProperties: *string}
        replication:
          type: [object, "null"]
          description: The lowest values among the Kafka partitions. Null while no processor can measure them.
          required: [factor, in_sync]
          properties: {factor: *count, in_sync: *count}
        http:
          type: object
          description: What this API server has rejected since it started. `refused` counts the events rejected before Kafka, by code; `failed_writes` counts the other failed `POST /v1/events` requests, by status.
          required: [refused, failed_writes]
          properties:
            refused: {type: object, propertyNames: {$ref: "#/components/schemas/RefusalCode"}, additionalProperties: *count}
            failed_writes: {type: object, additionalProperties: *count}
        erasures:
          type: object
          description: The erasures that await `fanfare compact`, and the age of the oldest (0 if none). Null values are unknown.
          required: [pending, oldest_seconds]
          properties: {pending: {type: [integer, "null"]}, oldest_seconds: {type: [integer, "null"]}}
        shards:
          type: [array, "null"]
          items: {type: object, required: [shard, ready, lag, totals], properties: {shard: *count, processor: *nullableString, <<: *progress}}
