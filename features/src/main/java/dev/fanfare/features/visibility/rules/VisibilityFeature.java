package dev.fanfare.features.visibility.rules;

import dev.fanfare.events.Block;
import dev.fanfare.events.Mute;
import dev.fanfare.events.Unblock;
import dev.fanfare.events.Unmute;
import dev.fanfare.events.UserBan;
import dev.fanfare.events.UserErase;
import dev.fanfare.events.UserUnban;
import dev.fanfare.features.api.Feature;
import dev.fanfare.features.api.FeatureRegistry;
import dev.fanfare.features.visibility.UserStatus;
import dev.fanfare.features.visibility.VisibilitySchema;

/** Registers bans, erasures, blocks and mutes. */
public final class VisibilityFeature implements Feature {
  @Override
  public void register(FeatureRegistry registry) {
    registry
        .addTables(
            VisibilitySchema.BAN_TIMES,
            VisibilitySchema.STATUSES,
            VisibilitySchema.STATUS_VERSION,
            VisibilitySchema.PUBLISHED_VERSIONS,
            VisibilitySchema.PENDING_ERASURES,
            VisibilitySchema.BLOCKS,
            VisibilitySchema.UNBLOCKED,
            VisibilitySchema.MUTES,
            VisibilitySchema.UNMUTED,
            VisibilitySchema.EXCLUSIONS)
        .addRule(UserBan.class, new UserBanRule<>(UserStatus.BANNED))
        .addRule(UserUnban.class, new UserBanRule<>(UserStatus.VISIBLE))
        .addRule(UserErase.class, new UserEraseRule())
        .addRule(Block.class, new ExclusionRule<>(ExclusionRule.BLOCK, Block::target, true))
        .addRule(Unblock.class, new ExclusionRule<>(ExclusionRule.BLOCK, Unblock::target, false))
        .addRule(Mute.class, new ExclusionRule<>(ExclusionRule.MUTE, Mute::target, true))
        .addRule(Unmute.class, new ExclusionRule<>(ExclusionRule.MUTE, Unmute::target, false))
        .addEffect("late-erasure", LateErasureEffect.class, 1)
        .addEffect("status-version", StatusVersionEffect.class, 1)
        .addEffect("excluded", ExclusionEffect.class, 1);
  }
}
