package dev.fanfare.features.replies;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.fanfare.features.posts.PostLoader;
import dev.fanfare.features.posts.PostRelations;
import dev.fanfare.redis.Futures;
import dev.fanfare.store.read.RangeBatchReader;
import dev.fanfare.store.read.ScoredMember;
import dev.fanfare.store.read.SortedSource;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * Reads the first visible replies to many parents at once, for one query. A round takes one range
 * call per shard and one lookup of post states. Only a parent with hidden replies needs another
 * round.
 */
final class ReplyBatchReader {
  /** The progress of reading one parent's replies. */
  static final class ReplyScan {
    private final String parent;
    private final PostRelations relations;
    private final int limit;
    private final List<ScoredMember> visible = new ArrayList<>();
    private List<ScoredMember> chunk = new ArrayList<>();
    private @Nullable ScoredMember position;
    private int chunkSize;

    /**
     * Creates a scan for {@code limit} replies, and one more that tells whether there is a next
     * page.
     */
    ReplyScan(String parent, PostRelations relations, int limit) {
      this.parent = parent;
      this.relations = relations;
      this.limit = limit;
      chunkSize = getExpectedCount() + 1;
    }

    /** Returns the size of the first page if no reply is hidden. */
    int getExpectedCount() {
      return (int) Math.min(limit, relations.replyCount());
    }

    List<ScoredMember> getVisibleReplies() {
      return visible;
    }
  }

  private final RangeBatchReader index;
  private final int shardCount;
  private final PostLoader loader;
  private final String root;

  /**
   * Creates a reader of the descendants of {@code root}. It skips {@code root}, and so breaks any
   * cycle: every post has one parent.
   */
  ReplyBatchReader(RangeBatchReader index, int shardCount, PostLoader loader, String root) {
    this.index = index;
    this.shardCount = shardCount;
    this.loader = loader;
    this.root = root;
  }

  /**
   * Advances each of {@code scans} until it has exceeded its limit or has reached the last reply.
   */
  CompletableFuture<Void> completeScans(List<ReplyScan> scans) {
    if (scans.isEmpty()) {
      return completedFuture(null);
    }
    return fetchChunks(scans)
        .thenCompose(loader::filterLive)
        .thenCompose(live -> completeScans(advanceScans(scans, new HashSet<>(live))));
  }

  /** Sets the next chunk of each of {@code scans}, and returns the entries of all chunks. */
  private CompletableFuture<List<ScoredMember>> fetchChunks(List<ReplyScan> scans) {
    List<ReplyScan> requestScans = new ArrayList<>();
    List<CompletableFuture<List<List<ScoredMember>>>> calls = new ArrayList<>();
    for (int shard = 0; shard < shardCount; shard++) {
      List<RangeBatchReader.RangeRequest> requests = new ArrayList<>();
      for (ReplyScan scan : scans) {
        if (scan.relations.mayHaveRepliesIn(shard)) {
          requests.add(
              new RangeBatchReader.RangeRequest(scan.parent, scan.position, scan.chunkSize));
          requestScans.add(scan);
        }
      }
      if (!requests.isEmpty()) {
        calls.add(index.fetchRanges(shard, requests));
      }
    }
    return Futures.invokeAll(calls.size(), calls::get)
        .thenApply(
            rangesByShard -> {
              Iterator<ReplyScan> rangeScans = requestScans.iterator();
              rangesByShard.forEach(
                  ranges -> ranges.forEach(range -> rangeScans.next().chunk.addAll(range)));
              List<ScoredMember> entries = new ArrayList<>();
              for (ReplyScan scan : scans) {
                scan.chunk = ScoredMember.selectAfter(scan.chunk, null, scan.chunkSize);
                entries.addAll(scan.chunk);
              }
              return entries;
            });
  }

  /** Consumes the chunks of {@code scans}, and returns the scans that need another. */
  private List<ReplyScan> advanceScans(List<ReplyScan> scans, Set<ScoredMember> live) {
    List<ReplyScan> unfinished = new ArrayList<>();
    for (ReplyScan scan : scans) {
      for (ScoredMember entry : scan.chunk) {
        if (live.contains(entry) && !entry.member().equals(root)) {
          scan.visible.add(entry);
        }
      }
      if (scan.chunk.size() == scan.chunkSize && scan.visible.size() <= scan.limit) {
        scan.position = ScoredMember.getLast(scan.chunk);
        scan.chunk.clear();
        unfinished.add(scan);
      }
    }
    for (ReplyScan scan : unfinished) {
      int maxChunkSize = Math.max(scan.chunkSize, SortedSource.MAX_CHUNK_SIZE / unfinished.size());
      scan.chunkSize = Math.min(4 * scan.chunkSize, maxChunkSize);
    }
    return unfinished;
  }
}
