package dev.fanfare.testkit.model;

import dev.fanfare.events.Action;
import dev.fanfare.events.Block;
import dev.fanfare.events.Mute;
import dev.fanfare.events.Unblock;
import dev.fanfare.events.Unmute;
import dev.fanfare.events.UserBan;
import dev.fanfare.events.UserErase;
import dev.fanfare.events.UserUnban;
import java.util.HashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Bans, erasures, blocks and mutes. */
final class VisibilityModel {
  /** The source of every edge in {@link #bans}. */
  private static final String OPERATOR = "";

  final RelationModel blocks = new RelationModel();
  final RelationModel mutes = new RelationModel();
  private final RelationModel bans = new RelationModel();
  private final Set<String> erasedUsers = new HashSet<>();

  /** Applies {@code action} and returns true, or returns false if it has another type. */
  boolean apply(Action action, long time) {
    if (action instanceof UserBan || action instanceof UserUnban) {
      bans.set(OPERATOR, action.key(), action instanceof UserBan, time);
    } else if (action instanceof UserErase erase) {
      erasedUsers.add(erase.user());
    } else if (action instanceof Block block) {
      blocks.set(block.user(), block.target(), true, time);
    } else if (action instanceof Unblock unblock) {
      blocks.set(unblock.user(), unblock.target(), false, time);
    } else if (action instanceof Mute mute) {
      mutes.set(mute.user(), mute.target(), true, time);
    } else if (action instanceof Unmute unmute) {
      mutes.set(unmute.user(), unmute.target(), false, time);
    } else {
      return false;
    }
    return true;
  }

  boolean isErased(String user) {
    return erasedUsers.contains(user);
  }

  boolean isHidden(String user) {
    return isErased(user) || bans.isActive(OPERATOR, user);
  }

  boolean isBlocked(String viewer, String user) {
    return !isErased(viewer) && (blocks.isActive(viewer, user) || blocks.isActive(user, viewer));
  }

  /** Returns true if a block or a mute hides {@code user} from {@code viewer}. */
  boolean isExcluded(@Nullable String viewer, String user) {
    return viewer != null
        && !isErased(viewer)
        && (isBlocked(viewer, user) || mutes.isActive(viewer, user));
  }

  boolean isVisibleTo(@Nullable String viewer, String user) {
    return !isHidden(user) && !isExcluded(viewer, user);
  }
}
