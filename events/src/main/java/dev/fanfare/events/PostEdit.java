package dev.fanfare.events;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import java.util.Objects;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** Replaces the fields of {@code post} that are not null in this record. */
public record PostEdit(
    String post,
    @Nullable String title,
    @Nullable String content,
    @Nullable String link,
    @Nullable List<String> mentions,
    @Nullable ObjectNode data,
    @Nullable TextFormat format,
    @Nullable List<String> groups)
    implements Action {
  public PostEdit {
    FieldValidator.validateName(Field.POST, post);
    title = FieldValidator.replaceUnpairedSurrogates(title);
    content = FieldValidator.replaceUnpairedSurrogates(content);
    FieldValidator.validatePostBody(link, mentions, data);
    mentions = mentions == null ? null : List.copyOf(mentions);
    groups = FieldValidator.copyValidGroups(groups);
  }

  public PostEdit(
      String post,
      @Nullable String title,
      @Nullable String content,
      @Nullable String link,
      @Nullable List<String> mentions,
      @Nullable ObjectNode data) {
    this(post, title, content, link, mentions, data, null, null);
  }

  public PostEdit(String post) {
    this(post, null, null, null, null, null);
  }

  public PostEdit withTitle(String newTitle) {
    return new PostEdit(post, newTitle, content, link, mentions, data, format, groups);
  }

  public PostEdit withContent(String newContent) {
    return new PostEdit(post, title, newContent, link, mentions, data, format, groups);
  }

  public PostEdit withFormat(TextFormat newFormat) {
    return new PostEdit(post, title, content, link, mentions, data, newFormat, groups);
  }

  public PostEdit withLink(String newLink) {
    return new PostEdit(post, title, content, newLink, mentions, data, format, groups);
  }

  public PostEdit withMentions(List<String> newMentions) {
    return new PostEdit(post, title, content, link, newMentions, data, format, groups);
  }

  /** Returns a copy that replaces all groups of the post, including its {@code group}. */
  public PostEdit withGroups(List<String> newGroups) {
    return new PostEdit(post, title, content, link, mentions, data, format, newGroups);
  }

  public PostEdit withData(ObjectNode newData) {
    return new PostEdit(post, title, content, link, mentions, newData, format, groups);
  }

  @Override
  public EventType type() {
    return EventType.POST_EDIT;
  }

  @Override
  public String key() {
    return post;
  }

  @Override
  public void fields(BiConsumer<Field, @Nullable Object> out) {
    out.accept(Field.POST, post);
    out.accept(Field.TITLE, title);
    out.accept(Field.CONTENT, content);
    out.accept(Field.LINK, link);
    out.accept(Field.MENTIONS, mentions);
    out.accept(Field.DATA, data);
    out.accept(Field.FORMAT, Objects.toString(format, null));
    out.accept(Field.GROUPS, groups);
  }
}
