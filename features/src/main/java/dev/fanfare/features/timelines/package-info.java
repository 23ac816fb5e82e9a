/**
 * Schema and queries of a user's lists of posts: authored posts, mentions, inbox and timeline.
 * Fan-out is hybrid: an author's first --push-followers followers are subscribers, to whose inboxes
 * posts are pushed on write. All other followers pull the author's posts on read.
 */
@NullMarked
package dev.fanfare.features.timelines;

import org.jspecify.annotations.NullMarked;
