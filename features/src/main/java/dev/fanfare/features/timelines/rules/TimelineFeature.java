package dev.fanfare.features.timelines.rules;

import dev.fanfare.features.api.Feature;
import dev.fanfare.features.api.FeatureRegistry;
import dev.fanfare.features.api.ResultCheck;
import dev.fanfare.features.graph.FollowSchema;
import dev.fanfare.features.posts.PostQuery;
import dev.fanfare.features.posts.RenderedPost;
import dev.fanfare.features.timelines.TimelineQuery;
import dev.fanfare.features.timelines.TimelineSchema;
import dev.fanfare.store.read.GenerationReader;
import dev.fanfare.store.read.PageRequest;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;

/** Registers timelines, inboxes and mentions. */
public final class TimelineFeature implements Feature {
  @Override
  public void register(FeatureRegistry registry) {
    registry
        .addTables(
            TimelineSchema.AUTHORED, TimelineSchema.AUTHORED_REPLIES, TimelineSchema.MENTIONS)
        .addTimingDependentTables(
            TimelineSchema.INBOXES,
            TimelineSchema.INBOX_SNAPSHOTS,
            TimelineSchema.PULLED,
            TimelineSchema.SUBSCRIBERS,
            TimelineSchema.AUTHORS,
            TimelineSchema.SUBSCRIBER_LISTS)
        .addEffect("authored", AuthorIndexEffect.class, 1)
        .addEffect("replied", AuthorReplyIndexEffect.class, 1)
        .addEffect("mentioned", MentionIndexEffect.class, 1)
        .addEffect("subscribed", SubscriptionEffect.class, 2)
        .addEffect("unsubscribed", UnsubscriptionEffect.class, 2)
        .addEffect("delivered", InboxFanOutEffect.class, 2)
        .addResultCheck(
            new ResultCheck(
                "inbox", FollowSchema.FOLLOWING, TimelineFeature::createInboxDigestReader));
  }

  private static Function<String, CompletableFuture<String>> createInboxDigestReader(
      GenerationReader reader) {
    TimelineQuery timelines = TimelineQuery.ofReadOnly(reader, new PostQuery(reader));
    return user ->
        timelines
            .listInbox(user, PageRequest.ofFirstPage(reader.getSettings().getTimelineSize()))
            .thenApply(page -> page.items().stream().map(RenderedPost::getId).toList())
            .thenApply(ids -> "%d posts with digest %08x".formatted(ids.size(), ids.hashCode()));
  }
}
