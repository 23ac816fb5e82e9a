package dev.fanfare.events;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import java.util.Objects;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Publishes {@code post} with {@code user} as its author.
 *
 * @param mentions if not null, replaces the mentions extracted from the text
 * @param up with {@code down}, the initial vote counts of a post imported from another system
 * @param format the syntax of {@code content}; null for the namespace's --text-format
 * @param groups the groups in which the post is ranked, after {@code group}
 * @param replyTo the parent post, if this is a reply
 * @param repostOf the shared post, if this is a repost
 */
public record Post(
    String user,
    String post,
    @Nullable String title,
    @Nullable String content,
    @Nullable String link,
    @Nullable List<String> mentions,
    @Nullable ObjectNode data,
    @Nullable String group,
    @Nullable Long up,
    @Nullable Long down,
    @Nullable TextFormat format,
    @Nullable List<String> groups,
    @Nullable String replyTo,
    @Nullable String repostOf)
    implements Action {
  public Post {
    FieldValidator.validateName(Field.USER, user);
    FieldValidator.validateName(Field.POST, post);
    title = FieldValidator.replaceUnpairedSurrogates(title);
    content = FieldValidator.replaceUnpairedSurrogates(content);
    FieldValidator.validatePostBody(link, mentions, data);
    mentions = mentions == null ? null : List.copyOf(mentions);
    FieldValidator.validateOptionalName(Field.GROUP, group);
    groups = FieldValidator.copyValidGroups(groups);
    FieldValidator.validatePostReferences(post, replyTo, repostOf);
    FieldValidator.validateRange(Field.UP, up, 0, Limits.MAX_AMOUNT);
    FieldValidator.validateRange(Field.DOWN, down, 0, Limits.MAX_AMOUNT);
  }

  public Post(
      String user,
      String post,
      @Nullable String title,
      @Nullable String content,
      @Nullable String link,
      @Nullable List<String> mentions,
      @Nullable ObjectNode data,
      @Nullable String group,
      @Nullable Long up,
      @Nullable Long down) {
    this(user, post, title, content, link, mentions, data, group, up, down, null, null, null, null);
  }

  public Post(String user, String post) {
    this(user, post, null, null, null, null, null, null, null, null);
  }

  public Post withTitle(String newTitle) {
    return new Post(
        user, post, newTitle, content, link, mentions, data, group, up, down, format, groups,
        replyTo, repostOf);
  }

  public Post withContent(String newContent) {
    return new Post(
        user,
        post,
        title,
        newContent,
        link,
        mentions,
        data,
        group,
        up,
        down,
        format,
        groups,
        replyTo,
        repostOf);
  }

  public Post withFormat(TextFormat newFormat) {
    return new Post(
        user, post, title, content, link, mentions, data, group, up, down, newFormat, groups,
        replyTo, repostOf);
  }

  public Post withLink(String newLink) {
    return new Post(
        user, post, title, content, newLink, mentions, data, group, up, down, format, groups,
        replyTo, repostOf);
  }

  public Post withMentions(List<String> newMentions) {
    return new Post(
        user,
        post,
        title,
        content,
        link,
        newMentions,
        data,
        group,
        up,
        down,
        format,
        groups,
        replyTo,
        repostOf);
  }

  public Post withData(ObjectNode newData) {
    return new Post(
        user, post, title, content, link, mentions, newData, group, up, down, format, groups,
        replyTo, repostOf);
  }

  public Post withGroup(String newGroup) {
    return new Post(
        user, post, title, content, link, mentions, data, newGroup, up, down, format, groups,
        replyTo, repostOf);
  }

  public Post withGroups(List<String> newGroups) {
    return new Post(
        user, post, title, content, link, mentions, data, group, up, down, format, newGroups,
        replyTo, repostOf);
  }

  public Post withReplyTo(String parent) {
    return new Post(
        user, post, title, content, link, mentions, data, group, up, down, format, groups, parent,
        repostOf);
  }

  public Post withRepostOf(String original) {
    return new Post(
        user, post, title, content, link, mentions, data, group, up, down, format, groups, replyTo,
        original);
  }

  public Post withTallies(long newUp, long newDown) {
    return new Post(
        user, post, title, content, link, mentions, data, group, newUp, newDown, format, groups,
        replyTo, repostOf);
  }

  @Override
  public EventType type() {
    return EventType.POST;
  }

  @Override
  public String key() {
    return post;
  }

  @Override
  public void fields(BiConsumer<Field, @Nullable Object> out) {
    out.accept(Field.USER, user);
    out.accept(Field.POST, post);
    out.accept(Field.TITLE, title);
    out.accept(Field.CONTENT, content);
    out.accept(Field.LINK, link);
    out.accept(Field.MENTIONS, mentions);
    out.accept(Field.DATA, data);
    out.accept(Field.FORMAT, Objects.toString(format, null));
    out.accept(Field.GROUP, group);
    out.accept(Field.GROUPS, groups);
    out.accept(Field.REPLY_TO, replyTo);
    out.accept(Field.REPOST_OF, repostOf);
    out.accept(Field.UP, up);
    out.accept(Field.DOWN, down);
  }
}
