package dev.fanfare.features.replies;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.fanfare.features.posts.PostLoader;
import dev.fanfare.features.posts.PostRelations;
import dev.fanfare.features.posts.RenderedPost;
import dev.fanfare.features.posts.RenderedPostList;
import dev.fanfare.features.replies.ReplyBatchReader.ReplyScan;
import dev.fanfare.store.read.Page;
import dev.fanfare.store.read.ScoredMember;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * The nested replies of one response. It is filled breadth-first, up to {@link #MAX_POST_COUNT}
 * posts.
 */
final class ReplyTree {
  private static final int MAX_POST_COUNT = 1000;

  /** A position before every reply, for a list of which the response has no item. */
  private static final ScoredMember START_POSITION = new ScoredMember(1L << 53, "");

  private static final class ReplyNode {
    final ScoredMember entry;
    final int level;
    final PostRelations relations;
    List<ReplyNode> children = List.of();
    @Nullable ScoredMember nextPosition;
    @Nullable RenderedPost post;

    ReplyNode(ScoredMember entry, int level, PostRelations relations) {
      this.entry = entry;
      this.level = level;
      this.relations = relations;
      nextPosition = relations.replyCount() > 0 ? START_POSITION : null;
    }
  }

  private final ReplyQuery.ThreadRequest request;
  private final PostLoader loader;
  private final ReplyBatchReader batchReader;
  private final Comparator<RenderedPost> order;

  /** All nodes by id, in breadth-first order. */
  private final Map<String, ReplyNode> nodes = new LinkedHashMap<>();

  /** The nodes whose replies have yet to be read, in breadth-first order. */
  private final Deque<ReplyNode> pendingParents = new ArrayDeque<>();

  ReplyTree(ReplyQuery.ThreadRequest request, PostLoader loader, ReplyBatchReader batchReader) {
    this.request = request;
    this.loader = loader;
    this.batchReader = batchReader;
    order =
        Comparator.comparing(
            post -> new ScoredMember(request.sort().computeScore(post.getState()), post.getId()),
            ScoredMember.HIGHEST_FIRST);
  }

  /** Loads {@code directReplies}, which the loader must have returned, and their descendants. */
  CompletableFuture<Page<RenderedPost>> load(
      Page<ScoredMember> directReplies, ReplyQuery.CursorEncoder cursorEncoder) {
    List<ReplyNode> firstLevel = addNodes(directReplies.items(), 1);
    return expandPendingParents()
        .thenCompose(
            done ->
                loader.loadPage(
                    directReplies.withItems(
                        nodes.values().stream().map(node -> node.entry).toList())))
        .thenApply(
            loaded -> {
              loaded
                  .items()
                  .forEach(post -> Objects.requireNonNull(nodes.get(post.getId())).post = post);
              return loaded.withItems(renderNodes(firstLevel, cursorEncoder));
            });
  }

  private List<ReplyNode> addNodes(List<ScoredMember> entries, int level) {
    List<ReplyNode> added = new ArrayList<>(entries.size());
    for (ScoredMember entry : entries) {
      ReplyNode node = new ReplyNode(entry, level, loader.getState(entry).relations());
      // A vote between two chunks can move a reply into both.
      if (nodes.putIfAbsent(entry.member(), node) == null) {
        added.add(node);
        if (level < request.depth() && node.relations.replyCount() > 0) {
          pendingParents.add(node);
        }
      }
    }
    return added;
  }

  /**
   * Reads, in one batch, the replies to as many parents as are expected to fill the response, and
   * repeats.
   */
  private CompletableFuture<Void> expandPendingParents() {
    List<ReplyNode> parents = new ArrayList<>();
    List<ReplyScan> scans = new ArrayList<>();
    int expectedCount = nodes.size();
    while (expectedCount < MAX_POST_COUNT && !pendingParents.isEmpty()) {
      ReplyNode parent = pendingParents.remove();
      ReplyScan scan = new ReplyScan(parent.entry.member(), parent.relations, computeListLimit());
      parents.add(parent);
      scans.add(scan);
      expectedCount += scan.getExpectedCount();
    }
    if (parents.isEmpty()) {
      return completedFuture(null);
    }
    return batchReader
        .completeScans(scans)
        .thenCompose(
            done -> {
              for (int i = 0; i < parents.size() && nodes.size() < MAX_POST_COUNT; i++) {
                addChildren(parents.get(i), scans.get(i).getVisibleReplies());
              }
              return expandPendingParents();
            });
  }

  private int computeListLimit() {
    return Math.min(request.page().limit(), MAX_POST_COUNT - nodes.size());
  }

  private void addChildren(ReplyNode parent, List<ScoredMember> replies) {
    int count = Math.min(replies.size(), computeListLimit());
    parent.children = addNodes(replies.subList(0, count), parent.level + 1);
    parent.nextPosition = count < replies.size() ? replies.get(count - 1) : null;
  }

  private List<RenderedPost> renderNodes(
      List<ReplyNode> siblings, ReplyQuery.CursorEncoder cursorEncoder) {
    List<RenderedPost> posts = new ArrayList<>(siblings.size());
    for (ReplyNode node : siblings) {
      // A reply that was deleted during the query has no post.
      if (node.post != null) {
        posts.add(
            node.level == request.depth()
                ? node.post
                : node.post.withChildren(renderChildren(node, cursorEncoder)));
      }
    }
    // A vote may commit between reading the index and the states, so sort by the states returned.
    posts.sort(order);
    return posts;
  }

  private RenderedPostList renderChildren(
      ReplyNode parent, ReplyQuery.CursorEncoder cursorEncoder) {
    return new RenderedPostList(
        renderNodes(parent.children, cursorEncoder),
        parent.nextPosition == null
            ? null
            : cursorEncoder.encodeCursor(parent.entry.member(), parent.nextPosition));
  }
}
