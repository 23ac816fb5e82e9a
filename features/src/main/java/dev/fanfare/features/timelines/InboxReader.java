package dev.fanfare.features.timelines;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.fanfare.features.graph.FollowSchema;
import dev.fanfare.features.visibility.VisibilitySchema;
import dev.fanfare.redis.LuaScript;
import dev.fanfare.store.ShardKeys;
import dev.fanfare.store.read.GenerationReader;
import dev.fanfare.store.read.PackedReply;
import dev.fanfare.store.read.ScoredMember;
import dev.fanfare.store.read.ShardCoalescer;
import dev.fanfare.store.schema.Codec;
import io.lettuce.core.KeyValue;
import io.lettuce.core.ScriptOutputType;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** Reads what timelines start from, with two pipelined commands for all concurrent reads. */
final class InboxReader {
  /** A user with at least this many pulled authors pulls from all followees. */
  static final long PULL_ALL_THRESHOLD = 1000;

  private static final LuaScript INBOX_SCRIPT = new LuaScript(InboxReader.class, "inbox.lua");
  private static final int MAX_USERS_PER_CALL = 32;

  private static final byte[] EMPTY = {};

  /**
   * The stored state of one user's timeline. {@code inbox} is at least as new as {@code
   * pulledAuthors}, so an author who moves from pull to push is in at least one of them.
   *
   * @param snapshot see {@link InboxSnapshot}; empty if there is none
   * @param neverUnfollowed true if the user has no unfollow tombstone, and thus follows the author
   *     of every post in {@code inbox}
   * @param hasExclusions true if a block or a mute hides anyone from the user
   * @param pulledAuthors at most {@link #PULL_ALL_THRESHOLD}
   * @param ownPosts the requested number of the user's newest posts
   */
  @SuppressWarnings("ArrayRecordComponent") // Instances are never compared.
  record StoredInbox(
      byte[] inbox,
      byte[] snapshot,
      boolean neverUnfollowed,
      boolean hasExclusions,
      List<String> pulledAuthors,
      List<ScoredMember> ownPosts) {}

  private record InboxRequest(String user, int ownPostCount) {}

  private final GenerationReader reader;
  private final ShardCoalescer<InboxRequest, StoredInbox> coalescer;

  InboxReader(GenerationReader reader) {
    this.reader = reader;
    coalescer = new ShardCoalescer<>(reader, this::fetchBatch, request -> 1, MAX_USERS_PER_CALL);
  }

  CompletableFuture<StoredInbox> fetch(String user, int ownPostCount) {
    return coalescer.submit(
        reader.getSettings().computeShard(user), new InboxRequest(user, ownPostCount));
  }

  private CompletableFuture<List<StoredInbox>> fetchBatch(List<InboxRequest> requests) {
    byte[][] scriptKeys = new byte[5 * requests.size()][];
    byte[][] arguments = new byte[1 + requests.size()][];
    byte[][] stringKeys = new byte[2 * requests.size()][];
    arguments[0] = Codec.LONG.encode(PULL_ALL_THRESHOLD - 1);
    for (int i = 0; i < requests.size(); i++) {
      String user = requests.get(i).user();
      ShardKeys keys = reader.getShardKeys(reader.getSettings().computeShard(user));
      stringKeys[2 * i] = keys.getKey(TimelineSchema.INBOXES, user);
      stringKeys[2 * i + 1] = keys.getKey(TimelineSchema.INBOX_SNAPSHOTS, user);
      scriptKeys[5 * i] = stringKeys[2 * i];
      scriptKeys[5 * i + 1] = keys.getKey(FollowSchema.UNFOLLOWED, user);
      scriptKeys[5 * i + 2] = keys.getKey(VisibilitySchema.EXCLUSIONS, user);
      scriptKeys[5 * i + 3] = keys.getKey(TimelineSchema.PULLED, user);
      scriptKeys[5 * i + 4] = keys.getKey(TimelineSchema.AUTHORED, user);
      arguments[1 + i] = Codec.LONG.encode(requests.get(i).ownPostCount() - 1L);
    }
    CompletableFuture<byte[]> packed =
        INBOX_SCRIPT.execute(reader.getConnection(), ScriptOutputType.VALUE, scriptKeys, arguments);
    var pipelinedStrings = fetchStrings(stringKeys);
    // A resent script runs after the MGET. The inbox lengths reveal a commit between the two.
    return packed.thenCompose(
        reply ->
            pipelinedStrings.thenCompose(
                strings -> {
                  List<StoredInbox> inboxes = parseReplies(reply, strings, true);
                  return inboxes.size() == requests.size()
                      ? completedFuture(inboxes)
                      : fetchStrings(stringKeys)
                          .thenApply(newer -> parseReplies(reply, newer, false));
                }));
  }

  private CompletableFuture<List<KeyValue<byte[], byte[]>>> fetchStrings(byte[][] keys) {
    return reader.getConnection().getCommands().mget(keys).toCompletableFuture();
  }

  /**
   * If {@code checkLengths} is true, omits the inboxes whose length differs between the replies.
   */
  private static List<StoredInbox> parseReplies(
      byte[] scriptReply, List<KeyValue<byte[], byte[]>> strings, boolean checkLengths) {
    PackedReply reply = new PackedReply(scriptReply);
    List<StoredInbox> inboxes = new ArrayList<>(strings.size() / 2);
    for (int i = 0; i < strings.size(); i += 2) {
      long inboxLength = reply.readLongLine();
      StoredInbox stored =
          new StoredInbox(
              strings.get(i).getValueOrElse(EMPTY),
              strings.get(i + 1).getValueOrElse(EMPTY),
              reply.readLongLine() == 0,
              reply.readLongLine() == 1,
              reply.readNamesLine(),
              reply.readScoredLine());
      if (!checkLengths || stored.inbox().length == inboxLength) {
        inboxes.add(stored);
      }
    }
    return inboxes;
  }
}
