package dev.fanfare.processor.repair;

import dev.fanfare.events.Action;
import dev.fanfare.events.Event;
import dev.fanfare.events.Field;
import dev.fanfare.events.Post;
import dev.fanfare.events.PostDelete;
import dev.fanfare.events.PostEdit;
import dev.fanfare.processor.ActionUsers;
import dev.fanfare.processor.ErasedUsers;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Selects the accepted events to export, by user. Edits and deletes have no user, so they are
 * selected if their post is.
 */
final class ExportSelector {
  private final @Nullable String user;
  private final ErasedUsers erasedUsers;
  private final Map<String, Boolean> selectionByPost = new HashMap<>();

  /** By post, the exports of the edits and deletes that precede it. */
  private final Map<String, List<Runnable>> deferredExports = new HashMap<>();

  /**
   * Creates a selector.
   *
   * @param user the only user to select; null for all
   * @param erasedUsers the users whose events, as "user" or "target", are never selected
   */
  ExportSelector(@Nullable String user, ErasedUsers erasedUsers) {
    this.user = user;
    this.erasedUsers = erasedUsers;
  }

  /** Runs {@code export} if {@code event} is selected: at once, or after its post. */
  void selectEvent(Event event, Runnable export) {
    if (user == null && erasedUsers.isEmpty()) {
      export.run();
    } else {
      selectAction(event.action(), export);
    }
  }

  private synchronized void selectAction(Action action, Runnable export) {
    boolean isChange = action instanceof PostEdit || action instanceof PostDelete;
    Boolean selected = isChange ? selectionByPost.get(action.key()) : (Boolean) isSelected(action);
    if (selected == null) {
      deferredExports.computeIfAbsent(action.key(), post -> new ArrayList<>()).add(export);
      return;
    }
    if (selected) {
      export.run();
    }
    if (action instanceof Post post) {
      selectionByPost.put(post.post(), selected);
      List<Runnable> changes = deferredExports.remove(post.post());
      if (selected && changes != null) {
        changes.forEach(Runnable::run);
      }
    }
  }

  private boolean isSelected(Action action) {
    return (user == null
            || ActionUsers.findUser(
                    action, (field, name) -> field == Field.USER && name.equals(user))
                != null)
        && !erasedUsers.containsUserOf(action);
  }

  /** Exports the edits and deletes whose post never arrived, unless one user is selected. */
  synchronized void flushDeferredExports() {
    if (user == null) {
      deferredExports.values().forEach(changes -> changes.forEach(Runnable::run));
    }
  }
}
