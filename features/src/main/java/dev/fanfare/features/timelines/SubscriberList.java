package dev.fanfare.features.timelines;

import java.util.function.Consumer;

/**
 * An author's subscribers in one shard, stored as one value because each fan-out reads them all.
 *
 * @param lines the user names, each enclosed in line feeds, which a name cannot contain
 */
public record SubscriberList(String lines) {
  public static final SubscriberList EMPTY = new SubscriberList("\n");

  public boolean contains(String user) {
    return lines.contains("\n" + user + "\n");
  }

  public SubscriberList withUser(String user) {
    return new SubscriberList(lines + user + "\n");
  }

  public SubscriberList withoutUser(String user) {
    return new SubscriberList(lines.replace("\n" + user + "\n", "\n"));
  }

  public void forEach(Consumer<String> user) {
    for (int start = 1; start < lines.length(); ) {
      int end = lines.indexOf('\n', start);
      user.accept(lines.substring(start, end));
      start = end + 1;
    }
  }
}
