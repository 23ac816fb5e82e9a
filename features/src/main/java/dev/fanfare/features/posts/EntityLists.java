package dev.fanfare.features.posts;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/**
 * A post's mentions, hashtags or URLs, by source. An entity may occur in several lists.
 *
 * @param provided the entities from the {@code mentions} or {@code link} field
 */
public record EntityLists(List<String> title, List<String> content, List<String> provided) {
  public static final EntityLists NONE = new EntityLists(List.of(), List.of(), List.of());

  public boolean isEmpty() {
    return title.isEmpty() && content.isEmpty() && provided.isEmpty();
  }

  /** Returns the distinct entities in order of first occurrence. */
  public List<String> merge() {
    return Stream.of(title, content, provided).flatMap(List::stream).distinct().toList();
  }

  /**
   * Returns the distinct entities that {@code other} does not have. A list that is equal in both is
   * not copied, and is not read unless another list differs.
   */
  public Set<String> subtract(EntityLists other) {
    if (equals(other) || isEmpty()) {
      return Set.of();
    }
    Set<String> difference = new LinkedHashSet<>();
    difference.addAll(title.equals(other.title) ? List.of() : title);
    difference.addAll(content.equals(other.content) ? List.of() : content);
    difference.addAll(provided.equals(other.provided) ? List.of() : provided);
    other.title.forEach(difference::remove);
    other.content.forEach(difference::remove);
    other.provided.forEach(difference::remove);
    return difference;
  }
}
