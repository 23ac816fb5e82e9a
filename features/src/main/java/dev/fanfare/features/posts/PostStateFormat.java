package dev.fanfare.features.posts;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.JsonSerializer;
import com.fasterxml.jackson.databind.SerializerProvider;
import java.io.IOException;
import java.util.List;

/**
 * The stored form of a {@link PostState}: an array of its components. A post stores no bytes for
 * what it does not use: a list of names is null, one string or an array, and the last elements, the
 * like time, the relations and the hashtags, are omitted if they are empty.
 */
final class PostStateFormat {
  private static final int REQUIRED_ELEMENT_COUNT = 12;

  private PostStateFormat() {}

  static final class StateSerializer extends JsonSerializer<PostState> {
    @Override
    public void serialize(PostState state, JsonGenerator out, SerializerProvider provider)
        throws IOException {
      boolean hasRelations = !state.relations().equals(PostRelations.NONE);
      boolean hasLikeTime = state.newestLikeMillis() != 0;
      boolean hasHashtags = !state.hashtags().isEmpty();
      out.writeStartArray(
          state,
          REQUIRED_ELEMENT_COUNT
              + (hasLikeTime ? 1 : 0)
              + (hasHashtags ? 2 : hasRelations ? 1 : 0));
      out.writeString(state.user());
      out.writeNumber(state.timeMillis());
      writeNames(state.groups(), out);
      out.writeNumber(state.up());
      out.writeNumber(state.down());
      out.writeBoolean(state.hasInitialVote());
      out.writeNumber(state.ballotCount());
      out.writeNumber(state.likes());
      out.writeNumber(state.bodyVersion());
      out.writeNumber(state.lastVoteAppendMillis());
      out.writeBoolean(state.votersPurged());
      out.writeBoolean(state.deleted());
      if (hasLikeTime) {
        out.writeNumber(state.newestLikeMillis());
      }
      if (hasRelations || hasHashtags) {
        provider.defaultSerializeValue(hasRelations ? state.relations() : null, out);
      }
      if (hasHashtags) {
        writeNames(state.hashtags(), out);
      }
      out.writeEndArray();
    }

    private static void writeNames(List<String> names, JsonGenerator out) throws IOException {
      switch (names.size()) {
        case 0 -> out.writeNull();
        case 1 -> out.writeString(names.get(0));
        default -> out.writeArray(names.toArray(String[]::new), 0, names.size());
      }
    }
  }

  static final class StateDeserializer extends JsonDeserializer<PostState> {
    @Override
    public PostState deserialize(JsonParser in, DeserializationContext context) throws IOException {
      String user = in.nextTextValue();
      long timeMillis = readLong(in);
      List<String> groups = readNames(in, context);
      long up = readLong(in);
      long down = readLong(in);
      boolean hasInitialVote = readBoolean(in);
      long ballotCount = readLong(in);
      long likes = readLong(in);
      long bodyVersion = readLong(in);
      long lastVoteAppendMillis = readLong(in);
      boolean votersPurged = readBoolean(in);
      boolean deleted = readBoolean(in);
      long newestLikeMillis = readOptionalLong(in);
      JsonToken token = in.currentToken();
      PostRelations relations =
          token == JsonToken.START_ARRAY
              ? context.readValue(in, PostRelations.class)
              : PostRelations.NONE;
      List<String> hashtags = token == JsonToken.END_ARRAY ? List.of() : readNames(in, context);
      return new PostState(
          user,
          timeMillis,
          groups,
          hashtags,
          up,
          down,
          hasInitialVote,
          ballotCount,
          likes,
          bodyVersion,
          lastVoteAppendMillis,
          votersPurged,
          deleted,
          newestLikeMillis,
          relations);
    }

    private static long readLong(JsonParser in) throws IOException {
      in.nextToken();
      return in.getLongValue();
    }

    /**
     * Reads the next element if it is a number, and moves to the token after it. Returns 0
     * otherwise.
     */
    private static long readOptionalLong(JsonParser in) throws IOException {
      if (in.nextToken() != JsonToken.VALUE_NUMBER_INT) {
        return 0;
      }
      long value = in.getLongValue();
      in.nextToken();
      return value;
    }

    private static boolean readBoolean(JsonParser in) throws IOException {
      in.nextToken();
      return in.getBooleanValue();
    }

    private static List<String> readNames(JsonParser in, DeserializationContext context)
        throws IOException {
      return switch (in.nextToken()) {
        case VALUE_NULL, END_ARRAY -> List.of();
        case VALUE_STRING -> List.of(in.getText());
        default -> List.of(context.readValue(in, String[].class));
      };
    }
  }
}
