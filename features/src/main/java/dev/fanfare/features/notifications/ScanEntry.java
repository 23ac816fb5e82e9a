package dev.fanfare.features.notifications;

import dev.fanfare.store.read.ScoredMember;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;

/** An entry in the queue of a {@link NotificationScan}: an item, or a read that may yield items. */
sealed interface ScanEntry {
  /** Returns the position in the list, in the order {@link ScoredMember#HIGHEST_FIRST}. */
  ScoredMember position();

  record ResolvedItem(ScoredMember position, Notification notification) implements ScanEntry {}

  /** A read that has not started. None of its results precedes {@code position}. */
  record PendingRead(ScoredMember position, Supplier<CompletableFuture<List<ScanEntry>>> reader)
      implements ScanEntry {}

  /** Orders the entries of equal time: a later constant comes first. */
  enum TieRank {
    FOLLOW,
    MENTION,
    /** A reply or a repost. */
    REFERENCE,
    /** A post whose replies and reposts have not been read. */
    REFERENCED_POST,
    LIKE;

    private static final int BIT_COUNT = 3;

    /** Returns the position of {@code entry}, whose score is a time. */
    @SuppressWarnings("EnumOrdinal") // The order of the constants is their meaning.
    ScoredMember toPosition(ScoredMember entry) {
      return new ScoredMember(entry.score() << BIT_COUNT | ordinal(), entry.member());
    }

    boolean matches(ScoredMember position) {
      return toPosition(new ScoredMember(toTimeMillis(position), position.member()))
          .equals(position);
    }

    static long toTimeMillis(ScoredMember position) {
      return position.score() >> BIT_COUNT;
    }
  }
}
