package dev.fanfare.bench.input;

import dev.fanfare.events.Action;
import dev.fanfare.events.Follow;
import dev.fanfare.events.Like;
import dev.fanfare.events.NotificationsRead;
import dev.fanfare.events.Post;
import java.util.SplittableRandom;

/**
 * Adds to {@link Workloads#createSite} the activity that notifies its authors, and then a celebrity
 * who has {@code fanCount} followers and as many likes, and has read nothing.
 */
public record NotificationWorkload(int fanCount) {
  public static final int AUTHOR_COUNT = 100;
  public static final String CELEBRITY = "u2000";
  public static final int CELEBRITY_POST_COUNT = 1000;

  /** The likes, replies, reposts and mentions that all authors receive. */
  private static final int ACTION_COUNT = 30_000;

  /** Each author has read their notifications up to this many actions before the end. */
  private static final int UNREAD_ACTION_COUNT = 1000;

  private static final int FIRST_FAN_NUMBER = 10_000;
  private static final int FIRST_POST_NUMBER = 10_000_000;

  public WorkloadSpec extendSite(WorkloadSpec site) {
    int activityStart = site.setupCount();
    int celebrityStart = activityStart + ACTION_COUNT;
    int targetCount = activityStart - Workloads.READER_COUNT * Workloads.FOLLOWEES_PER_READER;
    return site.withSetup(
        celebrityStart + CELEBRITY_POST_COUNT + 2 * fanCount,
        (index, random) ->
            index < activityStart
                ? site.setupGenerator().generateAction(index, random)
                : index < celebrityStart
                    ? generateAuthorAction(index - activityStart, targetCount, random)
                    : generateCelebrityAction(index - celebrityStart));
  }

  private static Action generateAuthorAction(int index, int targetCount, SplittableRandom random) {
    int readerIndex = index - (ACTION_COUNT - UNREAD_ACTION_COUNT);
    if (readerIndex >= 0 && readerIndex < AUTHOR_COUNT) {
      return new NotificationsRead(getAuthor(readerIndex));
    }
    int actor = FIRST_FAN_NUMBER + random.nextInt(FIRST_FAN_NUMBER);
    String target = "p" + random.nextInt(targetCount);
    Post post = RandomActions.createPost(actor, FIRST_POST_NUMBER + CELEBRITY_POST_COUNT + index);
    return switch (random.nextInt(10)) {
      case 0 -> post.withReplyTo(target);
      case 1 -> post.withRepostOf(target);
      case 2 -> post.withContent("Hello @" + getAuthor(random.nextInt(AUTHOR_COUNT)));
      default -> new Like("u" + actor, target);
    };
  }

  /** Generates the celebrity's posts, then a like and a follow by each fan. */
  private static Action generateCelebrityAction(int index) {
    if (index < CELEBRITY_POST_COUNT) {
      return new Post(CELEBRITY, getLikedPost(index));
    }
    int fanIndex = (index - CELEBRITY_POST_COUNT) / 2;
    return index % 2 == 0
        ? new Like(getFan(fanIndex), getLikedPost(fanIndex))
        : new Follow(getFan(fanIndex), CELEBRITY);
  }

  public static String getAuthor(int authorIndex) {
    return "u" + (Workloads.READER_COUNT + authorIndex);
  }

  public static String getFan(int fanIndex) {
    return "u" + (FIRST_FAN_NUMBER + fanIndex);
  }

  private static String getLikedPost(int fanIndex) {
    return "p" + (FIRST_POST_NUMBER + fanIndex % CELEBRITY_POST_COUNT);
  }
}
