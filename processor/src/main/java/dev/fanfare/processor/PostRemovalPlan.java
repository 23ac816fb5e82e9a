package dev.fanfare.processor;

import com.dynatrace.hash4j.hashing.Hasher64;
import com.dynatrace.hash4j.hashing.Hashing;
import dev.fanfare.events.Action;
import dev.fanfare.events.Post;
import dev.fanfare.events.PostDelete;
import it.unimi.dsi.fastutil.longs.LongOpenHashSet;
import it.unimi.dsi.fastutil.longs.LongSet;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;

/** Determines which posts of one shard become tombstones: the deleted ones and erased users'. */
final class PostRemovalPlan {
  private final Hasher64 hasher;
  private final ErasedUsers erasedUsers;

  /** Hashes, because every post of the shard has an entry. */
  private final LongSet createdPosts = new LongOpenHashSet();

  private final Set<String> removedPosts = new HashSet<>();

  PostRemovalPlan(ErasedUsers erasedUsers) {
    this.erasedUsers = erasedUsers;
    hasher = Hashing.komihash5_0(ThreadLocalRandom.current().nextLong());
  }

  /** Adds the next accepted event of the posts topic. The first post with an id wins. */
  void addEvent(Action action) {
    if (action instanceof PostDelete
        || (action instanceof Post post
            && createdPosts.add(hasher.hashCharsToLong(post.post()))
            && erasedUsers.containsUser(post.user()))) {
      removedPosts.add(action.key());
    }
  }

  void addTombstone(String post) {
    createdPosts.add(hasher.hashCharsToLong(post));
    removedPosts.add(post);
  }

  /** Returns false for a post that has not arrived, whose delete is still pending. */
  boolean isRemoved(String post) {
    return removedPosts.contains(post) && createdPosts.contains(hasher.hashCharsToLong(post));
  }
}
