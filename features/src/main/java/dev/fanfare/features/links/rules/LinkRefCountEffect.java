package dev.fanfare.features.links.rules;

import static dev.fanfare.store.schema.KeyFamily.SHARD;

import dev.fanfare.features.api.Effect;
import dev.fanfare.features.api.RuleContext;
import dev.fanfare.features.links.LinkSchema;
import dev.fanfare.features.links.LinkSchema.ShortLink;

/**
 * Applied in the shard of {@code url}'s code: increments ({@code added}) or decrements its
 * reference count. The link is deleted when the count reaches 0.
 */
public record LinkRefCountEffect(String url, String author, boolean added) implements Effect {
  @Override
  public void prefetch(RuleContext context) {
    context.prefetch(LinkSchema.BY_CODE, SHARD, LinkSchema.computeCode(url));
  }

  @Override
  public void apply(RuleContext context) {
    String code = LinkSchema.computeCode(url);
    ShortLink link = context.getOrDefault(LinkSchema.BY_CODE, SHARD, code, new ShortLink(url, 0));
    context.increment(LinkSchema.AUTHORS, code, author, added ? 1 : -1);
    long refCount = link.posts() + (added ? 1 : -1);
    context.put(
        LinkSchema.BY_CODE,
        SHARD,
        code,
        refCount == 0 ? null : new ShortLink(link.url(), refCount));
  }
}
