package dev.fanfare.store.read;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A member of a sorted list and its score. It also serves as a position in the list, which remains
 * valid after the member is removed.
 */
public record ScoredMember(long score, String member) {
  /** The order of ZREVRANGE: descending by score, then descending by UTF-8 bytes. */
  public static final Comparator<ScoredMember> HIGHEST_FIRST =
      (a, b) ->
          a.score != b.score ? Long.compare(b.score, a.score) : compareUtf8(b.member, a.member);

  /** Ascending by the member's UTF-8 bytes. */
  public static final Comparator<ScoredMember> BY_NAME = (a, b) -> compareUtf8(a.member, b.member);

  /**
   * Compares {@code a} and {@code b} by their UTF-8 bytes. Unlike {@link String#compareTo}, it
   * orders a surrogate pair after U+FFFF.
   */
  public static int compareUtf8(String a, String b) {
    int commonLength = Math.min(a.length(), b.length());
    for (int i = 0; i < commonLength; i++) {
      if (a.charAt(i) != b.charAt(i)) {
        return Integer.compare(a.codePointAt(i), b.codePointAt(i));
      }
    }
    return Integer.compare(a.length(), b.length());
  }

  public static List<String> toMembers(List<ScoredMember> entries) {
    return entries.stream().map(ScoredMember::member).toList();
  }

  /** Returns the last of {@code entries}, which must not be empty. */
  public static ScoredMember getLast(List<ScoredMember> entries) {
    return entries.get(entries.size() - 1);
  }

  /**
   * Sorts {@code entries} by {@link #HIGHEST_FIRST}, and returns the first {@code count} distinct
   * ones after {@code position}.
   */
  public static List<ScoredMember> selectAfter(
      List<ScoredMember> entries, @Nullable ScoredMember position, int count) {
    entries.sort(HIGHEST_FIRST);
    List<ScoredMember> selected = new ArrayList<>(Math.min(count, entries.size()));
    ScoredMember previous = position;
    for (int i = 0; i < entries.size() && selected.size() < count; i++) {
      if (previous == null || HIGHEST_FIRST.compare(entries.get(i), previous) > 0) {
        previous = entries.get(i);
        selected.add(previous);
      }
    }
    return selected;
  }
}
