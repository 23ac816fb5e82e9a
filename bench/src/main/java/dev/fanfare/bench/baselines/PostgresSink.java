package dev.fanfare.bench.baselines;

import dev.fanfare.bench.baselines.BufferedEvents.BufferedVotes;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.longs.Long2IntOpenHashMap;
import it.unimi.dsi.fastutil.longs.LongArrayList;
import it.unimi.dsi.fastutil.objects.Object2LongMap;
import it.unimi.dsi.fastutil.objects.Object2LongOpenHashMap;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.apache.kafka.common.TopicPartition;

/**
 * Applies clicks, posts and votes in one transaction for each batch of a partition, which also
 * checks and stores the offset. Rows are sent as array parameters, which needs no staging table,
 * and are sorted by primary key for B-tree locality.
 */
public final class PostgresSink implements BaselineSink {
  private static final String CLICK_SQL =
      """
      WITH batch AS (SELECT unnest(?::bigint[]) AS id, unnest(?::int[]) AS topic_index),
      accepted AS (
        INSERT INTO click_ids_%d SELECT id FROM batch ON CONFLICT DO NOTHING RETURNING id),
      totals AS (
        SELECT topic_index, count(*) AS increment FROM batch JOIN accepted USING (id)
        GROUP BY topic_index)
      INSERT INTO topics SELECT ?, topic, increment
      FROM totals JOIN unnest(?::text[]) WITH ORDINALITY AS names (topic, topic_index)
        USING (topic_index)
      ON CONFLICT (day, name) DO UPDATE SET score = topics.score + excluded.score
      """;

  // previous_value substitutes for "RETURNING old.value", which needs PostgreSQL 18.
  private static final String VOTE_SQL =
      """
      WITH changed AS (
        INSERT INTO votes_%d AS stored
        SELECT unnest(?::text[]), unnest(?::text[]), unnest(?::bigint[]), unnest(?::int[]), 0
        ON CONFLICT (post, voter) DO UPDATE
        SET time = excluded.time, value = excluded.value, previous_value = stored.value
        WHERE stored.time <= excluded.time RETURNING post, value, previous_value),
      totals AS (
        SELECT post, sum((value > 0)::int - (previous_value > 0)::int) AS up,
          sum((value < 0)::int - (previous_value < 0)::int) AS down
        FROM changed GROUP BY post)
      UPDATE posts SET up = posts.up + totals.up, down = posts.down + totals.down,
        score = score + 400 * (totals.up - totals.down)
      FROM totals WHERE name = post AND (totals.up <> 0 OR totals.down <> 0)
      """;

  private static final String POST_SQL =
      """
      WITH batch AS (
        SELECT unnest(?::text[]) AS name, unnest(?::text[]) AS author, unnest(?::bigint[]) AS time),
      authors AS (INSERT INTO votes_%d SELECT name, author, 0, 1, 0 FROM batch)
      INSERT INTO posts SELECT name, time, 1, 0, time / 1000 + 400 FROM batch
      """;

  private static final String OFFSET_SQL =
      """
      INSERT INTO offsets VALUES (?, ?)
      ON CONFLICT (partition) DO UPDATE SET next_offset = excluded.next_offset
      WHERE offsets.next_offset = ?
      """;

  private final Connection connection;
  private final Map<TopicPartition, BufferedEvents> batches = new HashMap<>();
  private final Object2LongMap<String> postTimesMillis = new Object2LongOpenHashMap<>();

  PostgresSink(String jdbcUrl) throws SQLException {
    connection = DriverManager.getConnection(jdbcUrl + "&prepareThreshold=1");
    connection.setAutoCommit(false);
  }

  /**
   * Returns the statements that create the tables. They are unlogged, to match a Redis without
   * persistence: a crash truncates the results and the offsets together.
   */
  public static String getSchemaSql() {
    StringBuilder sql =
        new StringBuilder(
            """
            CREATE UNLOGGED TABLE offsets (partition text PRIMARY KEY, next_offset bigint);
            CREATE UNLOGGED TABLE topics (day int, name text, score bigint, PRIMARY KEY (day, name));
            CREATE INDEX ON topics (day, score DESC);
            CREATE UNLOGGED TABLE posts (
              name text PRIMARY KEY, time bigint, up int, down int, score bigint);
            CREATE INDEX ON posts (score DESC);
            """);
    for (int partition = 0; partition < BaselineConfig.PARTITION_COUNT; partition++) {
      sql.append(
          """
          CREATE UNLOGGED TABLE click_ids_%d (id bigint PRIMARY KEY);
          CREATE UNLOGGED TABLE votes_%d (
            post text, voter text, time bigint, value smallint, previous_value smallint,
            PRIMARY KEY (post, voter));
          """
              .formatted(partition, partition));
    }
    return sql.toString();
  }

  @Override
  public void addEvent(TopicPartition partition, BaselineEvent event) {
    batches
        .computeIfAbsent(partition, unused -> new BufferedEvents(postTimesMillis))
        .addEvent(event);
  }

  @Override
  public void commitBatch(TopicPartition partition, long startOffset, long endOffset)
      throws SQLException {
    BufferedEvents batch = Objects.requireNonNull(batches.remove(partition));
    if (!batch.otherEvents.isEmpty()) {
      throw new SQLException("unsupported event type " + batch.otherEvents.get(0).type);
    }
    if (executeUpdate(OFFSET_SQL, partition.toString(), endOffset, startOffset) != 1) {
      throw new SQLException(
          "the stored offset of " + partition + " differs from start offset " + startOffset);
    }
    for (var day : batch.clickIdHashesByDayAndTopic.long2ObjectEntrySet()) {
      writeClicks(partition.partition(), (int) day.getLongKey(), day.getValue());
    }
    if (!batch.votesByPost.isEmpty()) {
      writeVotes(partition.partition(), batch.votesByPost);
    }
    if (!batch.posts.isEmpty()) {
      executeUpdate(
          POST_SQL.formatted(partition.partition()),
          batch.posts.stream().map(post -> post.subject).toArray(String[]::new),
          batch.posts.stream().map(post -> post.user).toArray(String[]::new),
          batch.posts.stream().mapToLong(post -> post.timeMillis).toArray());
    }
    connection.commit();
  }

  private void writeClicks(int partition, int epochDay, Map<String, LongArrayList> idHashesByTopic)
      throws SQLException {
    List<String> topics = new ArrayList<>();
    Long2IntOpenHashMap topicIndexByIdHash =
        new Long2IntOpenHashMap(idHashesByTopic.values().stream().mapToInt(List::size).sum());
    new TreeMap<>(idHashesByTopic)
        .forEach(
            (topic, topicIdHashes) -> {
              topics.add(topic);
              topicIdHashes.forEach((long idHash) -> topicIndexByIdHash.put(idHash, topics.size()));
            });
    long[] idHashes = topicIndexByIdHash.keySet().toLongArray();
    Arrays.sort(idHashes);
    int[] topicIndexes = Arrays.stream(idHashes).mapToInt(topicIndexByIdHash::get).toArray();
    executeUpdate(
        CLICK_SQL.formatted(partition),
        idHashes,
        topicIndexes,
        epochDay,
        topics.toArray(String[]::new));
  }

  private void writeVotes(int partition, Map<String, BufferedVotes> votesByPost)
      throws SQLException {
    List<String> posts = new ArrayList<>();
    List<String> voters = new ArrayList<>();
    LongArrayList timesMillis = new LongArrayList();
    IntArrayList values = new IntArrayList();
    new TreeMap<>(votesByPost)
        .forEach(
            (post, votes) -> {
              String[] users = votes.ballotsByUser().keySet().toArray(String[]::new);
              Arrays.sort(users);
              for (String user : users) {
                long ballot = votes.ballotsByUser().getLong(user);
                posts.add(post);
                voters.add(user);
                timesMillis.add(PackedBallots.getTimeMillis(ballot));
                values.add(PackedBallots.getValue(ballot));
              }
            });
    executeUpdate(
        VOTE_SQL.formatted(partition),
        posts.toArray(String[]::new),
        voters.toArray(String[]::new),
        timesMillis.toLongArray(),
        values.toIntArray());
  }

  private int executeUpdate(String sql, Object... parameters) throws SQLException {
    try (PreparedStatement statement = connection.prepareStatement(sql)) {
      for (int index = 0; index < parameters.length; index++) {
        statement.setObject(index + 1, parameters[index]);
      }
      return statement.executeUpdate();
    }
  }
}
