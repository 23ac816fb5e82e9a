package dev.fanfare.bench.input;

import dev.fanfare.events.Action;
import dev.fanfare.events.Click;
import dev.fanfare.events.Count;
import dev.fanfare.events.Follow;
import dev.fanfare.events.Like;
import dev.fanfare.events.LotteryDraw;
import dev.fanfare.events.LotteryEnter;
import dev.fanfare.events.PostDelete;
import dev.fanfare.events.PostEdit;
import dev.fanfare.events.Unfollow;
import dev.fanfare.events.Unlike;
import java.util.SplittableRandom;

/** Every event type, after a setup of {@code postCount} posts and ten followers for each author. */
record MixedWorkload(int authorCount, int postCount, ZipfSampler keys) {
  private static final int FOLLOWERS_PER_AUTHOR = 10;
  private static final int FOLLOWER_POOL_SIZE = 100_000;
  private static final int LOTTERY_COUNT = 100;

  /** The number of events after which the sequence of types repeats. */
  private static final int CYCLE_LENGTH = 1000;

  int getSetupCount() {
    return authorCount * FOLLOWERS_PER_AUTHOR + postCount;
  }

  Action generateSetupAction(int index, SplittableRandom random) {
    return index < postCount
        ? RandomActions.createPost(random.nextInt(authorCount), index)
        : createInitialFollow(index - postCount);
  }

  private Follow createInitialFollow(int index) {
    int follower = authorCount + new SplittableRandom(index).nextInt(FOLLOWER_POOL_SIZE);
    return new Follow("u" + follower, "u" + index / FOLLOWERS_PER_AUTHOR);
  }

  Action generateStreamAction(int index, SplittableRandom random) {
    // 37 is coprime to CYCLE_LENGTH, so each slot occurs once in a cycle, and types interleave.
    int slot = index % CYCLE_LENGTH * 37 % CYCLE_LENGTH;
    int key = keys.sample(random);
    String post = "p" + key % postCount;
    if (slot < 20) {
      return RandomActions.createPost(random.nextInt(authorCount), postCount + index)
          .withContent("About #tag" + key);
    } else if (slot < 21) {
      // The first event of each cycle is a post, which receives no votes.
      return new PostDelete("p" + (postCount + index - index % CYCLE_LENGTH));
    } else if (slot < 25) {
      return new PostEdit(post).withTitle("A better title " + index);
    } else if (slot < 45) {
      return new Follow(
          "u" + (authorCount + random.nextInt(FOLLOWER_POOL_SIZE)),
          "u" + random.nextInt(authorCount));
    } else if (slot < 50) {
      Follow follow = createInitialFollow(random.nextInt(authorCount * FOLLOWERS_PER_AUTHOR));
      return new Unfollow(follow.user(), follow.target());
    } else if (slot < 89) {
      return new LotteryEnter("l" + key % LOTTERY_COUNT, RandomActions.pickUser(random));
    } else if (slot < 90 && index / CYCLE_LENGTH % 20 == 0) {
      return new LotteryDraw("l" + random.nextInt(LOTTERY_COUNT), 3);
    } else if (slot < 190) {
      return new Like(RandomActions.pickUser(random), post);
    } else if (slot < 200) {
      return new Unlike(RandomActions.pickUser(random), post);
    } else if (slot < 300) {
      return RandomActions.createCartAction(key, random);
    } else if (slot < 400) {
      return new Count("c" + key);
    }
    return slot < 600 ? RandomActions.createVote(key % postCount, random) : new Click("t" + key);
  }
}
