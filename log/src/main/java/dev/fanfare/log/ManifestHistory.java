package dev.fanfare.log;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The active manifest, and the generations before it. The first record of each revision wins, so
 * concurrent namespace creations or rebuilds agree on the active manifest.
 */
final class ManifestHistory {
  private final Set<String> generationIds = new LinkedHashSet<>();
  private @Nullable Manifest active;
  private long activeOffset;

  /**
   * Activates {@code proposal}, the record at {@code offset}, unless its revision is taken. A
   * revision is skipped only if a compaction deleted its record before it was read.
   *
   * @param earlierIds the generations that were active before it, whose records may be deleted
   */
  void applyProposal(Manifest proposal, long offset, List<String> earlierIds) {
    if (active == null || proposal.revision() > active.revision()) {
      active = proposal;
      activeOffset = offset;
      generationIds.addAll(earlierIds);
      generationIds.add(proposal.active().id());
    }
  }

  long getActiveOffset() {
    return activeOffset;
  }

  Optional<Manifest> findActive() {
    return Optional.ofNullable(active);
  }

  /**
   * Returns the ids of the generations that were active, oldest first, those of format 1 included.
   */
  List<String> listGenerationIds() {
    Set<String> ids = new LinkedHashSet<>();
    findActive().map(Manifest::upgrade).ifPresent(upgrade -> ids.addAll(upgrade.generationIds()));
    ids.addAll(generationIds);
    return List.copyOf(ids);
  }
}
