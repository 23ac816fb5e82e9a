package dev.fanfare.features.posts;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.fanfare.events.Settings;

/**
 * A post's state in three forms: the {@code stored} bytes, the decoded {@code state}, and the count
 * fields of the post's {@code json}.
 */
@SuppressWarnings("ArrayRecordComponent") // Instances are never compared.
record RenderedPostState(byte[] stored, PostState state, long score, byte[] json) {
  static RenderedPostState of(byte[] stored, Settings settings) {
    PostState state = PostSchema.STATES.getCodec().decode(stored);
    long score = state.computeScore(settings);
    String json =
        (",\"votes\":" + state.votes())
            + (",\"up\":" + state.up() + ",\"down\":" + state.down())
            + (",\"score\":" + score + ",\"likes\":" + state.likes())
            + (",\"replies\":" + state.relations().replyCount())
            + (",\"reposts\":" + state.relations().repostCount());
    return new RenderedPostState(stored, state, score, json.getBytes(UTF_8));
  }
}
