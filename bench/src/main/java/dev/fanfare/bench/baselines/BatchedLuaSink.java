package dev.fanfare.bench.baselines;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.fanfare.bench.baselines.BatchScriptCall.ScriptSection;
import dev.fanfare.bench.baselines.BufferedEvents.BufferedVotes;
import it.unimi.dsi.fastutil.longs.Long2ObjectArrayMap;
import it.unimi.dsi.fastutil.longs.Long2ObjectMap;
import it.unimi.dsi.fastutil.longs.LongArrayList;
import it.unimi.dsi.fastutil.longs.LongOpenHashSet;
import it.unimi.dsi.fastutil.longs.LongSet;
import it.unimi.dsi.fastutil.objects.Object2LongMap;
import it.unimi.dsi.fastutil.objects.Object2LongOpenHashMap;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.kafka.common.TopicPartition;

/**
 * Makes one script call for each batch of a partition, which also checks and stores the offset.
 * Events are aggregated in the JVM, so that Redis runs one variadic command for each changed key.
 */
final class BatchedLuaSink implements BaselineSink {
  private final RespConnection redis;
  private final String scriptSha;
  private final Map<TopicPartition, BufferedEvents> batches = new HashMap<>();
  private final Object2LongMap<String> postTimesMillis = new Object2LongOpenHashMap<>();
  private final BatchScriptCall call = new BatchScriptCall();
  private final RespArguments command = new RespArguments();
  private final MessagePackValues packed = new MessagePackValues();
  private final MessagePackValues packedUsers = new MessagePackValues();

  BatchedLuaSink(String redisUri) throws IOException {
    redis = new RespConnection(redisUri);
    scriptSha = redis.loadScript("batch.lua");
  }

  @Override
  public void addEvent(TopicPartition partition, BaselineEvent event) {
    batches
        .computeIfAbsent(partition, unused -> new BufferedEvents(postTimesMillis))
        .addEvent(event);
  }

  @Override
  public void commitBatch(TopicPartition partition, long startOffset, long endOffset)
      throws IOException {
    BufferedEvents batch = Objects.requireNonNull(batches.remove(partition));
    BaselineKeys keys = new BaselineKeys(partition.partition());
    for (var day : batch.clickIdHashesByDayAndTopic.long2ObjectEntrySet()) {
      addClicks(keys, day.getLongKey(), day.getValue());
    }
    batch.userClicks.writeClicks(call, keys);
    if (!batch.votesByPost.isEmpty()) {
      call.getSection(ScriptSection.VOTES).add(keys.getVoteCounts()).add(keys.getPostRanking());
      batch.votesByPost.forEach(this::addVotes);
    }
    addPosts(keys, batch.posts);
    EventAggregator.addEvents(call, keys, removeDuplicates(keys, batch.otherEvents));
    command.add("EVALSHA").add(scriptSha).add(1).add(BaselineKeys.OFFSETS);
    call.drainTo(command.add(partition.toString()).add(startOffset).add(endOffset));
    redis.addCommand(command);
    redis.sendPipeline();
  }

  private void addClicks(
      BaselineKeys keys, long epochDay, Map<String, LongArrayList> idHashesByTopic) {
    RespArguments groups = new RespArguments();
    idHashesByTopic.forEach(
        (topic, idHashes) -> {
          for (int index = 0; index < idHashes.size(); ) {
            while (index < idHashes.size() && !packed.isFull()) {
              packed.addHash(idHashes.getLong(index++));
            }
            packed.drainTo(groups.add(topic));
          }
        });
    call.getSection(ScriptSection.CLICKS)
        .add(keys.getIdSet(epochDay))
        .add(keys.getTopicRanking(epochDay))
        .add(groups.size())
        .moveFrom(groups);
  }

  private void addVotes(String post, BufferedVotes votes) {
    RespArguments section = call.getSection(ScriptSection.VOTES);
    var ballots = votes.ballotsByUser().object2LongEntrySet().fastIterator();
    while (ballots.hasNext()) {
      int ballotCount = 0;
      int upCount = 0;
      int downCount = 0;
      for (; ballots.hasNext() && !packed.isFull(); ballotCount++) {
        Object2LongMap.Entry<String> ballot = ballots.next();
        byte[] user = ballot.getKey().getBytes(UTF_8);
        packedUsers.add(user);
        packed.add(user).add(Long.toString(ballot.getLongValue()));
        int value = PackedBallots.getValue(ballot.getLongValue());
        upCount += value > 0 ? 1 : 0;
        downCount += value < 0 ? 1 : 0;
      }
      if (ballotCount == 1) {
        packedUsers.clear();
      }
      packedUsers.drainTo(section.add("voters:" + post).add(post));
      packed.drainTo(section);
      section
          .add(PackedBallots.packCounts(upCount, downCount))
          .add((long) BaselineConfig.VOTE_POINTS * (upCount - downCount));
    }
  }

  private void addPosts(BaselineKeys keys, List<BaselineEvent> posts) {
    String voteCountsKey = keys.getVoteCounts();
    String rankingKey = keys.getPostRanking();
    String authorVote = Long.toString(PackedBallots.AUTHOR_VOTE);
    String initialCounts = Long.toString(PackedBallots.packCounts(1, 0));
    Map<String, List<BaselineEvent>> postsByAuthor = new HashMap<>();
    for (BaselineEvent post : posts) {
      call.addCommand(
          "HSET",
          "post:" + post.subject,
          "user",
          post.user,
          "time",
          Long.toString(post.timeMillis),
          "title",
          post.title,
          "content",
          post.content);
      call.addCommand("HSET", "voters:" + post.subject, post.user, authorVote);
      call.appendValues("HSET", voteCountsKey, post.subject, initialCounts);
      call.appendValues(
          "ZADD",
          rankingKey,
          Long.toString(PackedBallots.computeScore(post.timeMillis, 1)),
          post.subject);
      postsByAuthor.computeIfAbsent(post.user, author -> new ArrayList<>(2)).add(post);
    }
    postsByAuthor.forEach(
        (author, authorPosts) -> {
          for (int index = 0; index < authorPosts.size(); ) {
            while (index < authorPosts.size() && !packed.isFull()) {
              BaselineEvent post = authorPosts.get(index++);
              packed.add(Long.toString(post.timeMillis)).add(post.subject);
            }
            packed.drainTo(call.getSection(ScriptSection.DELIVERIES).add(author));
          }
        });
  }

  /**
   * Returns the events whose ids are new, and adds those ids to the call. Reading before the call
   * is safe, because its offset check fails if another writer has committed in between.
   */
  private List<BaselineEvent> removeDuplicates(BaselineKeys keys, List<BaselineEvent> events)
      throws IOException {
    long[] idHashes = events.stream().mapToLong(BaselineEvent::computeIdHash).toArray();
    Long2ObjectMap<LongArrayList> idHashesByDay = new Long2ObjectArrayMap<>();
    for (int index = 0; index < idHashes.length; index++) {
      idHashesByDay
          .computeIfAbsent(events.get(index).computeEpochDay(), (long day) -> new LongArrayList())
          .add(idHashes[index]);
    }
    LongSet seenIdHashes = new LongOpenHashSet(idHashes.length);
    for (var day : idHashesByDay.long2ObjectEntrySet()) {
      String idSet = keys.getIdSet(day.getLongKey());
      collectStoredIdHashes(idSet, day.getValue(), seenIdHashes);
      call.addIdHashes(idSet, day.getValue());
    }
    List<BaselineEvent> newEvents = new ArrayList<>(idHashes.length);
    for (int index = 0; index < idHashes.length; index++) {
      if (seenIdHashes.add(idHashes[index])) {
        newEvents.add(events.get(index));
      }
    }
    return newEvents;
  }

  private void collectStoredIdHashes(String idSet, LongArrayList idHashes, LongSet stored)
      throws IOException {
    ByteBuffer member = ByteBuffer.allocate(Long.BYTES);
    command.add("SMISMEMBER").add(idSet);
    idHashes.forEach((long idHash) -> command.add(member.putLong(0, idHash).array(), Long.BYTES));
    List<?> replies = (List<?>) redis.executeCommand(command);
    for (int index = 0; index < replies.size(); index++) {
      if ((Long) replies.get(index) == 1) {
        stored.add(idHashes.getLong(index));
      }
    }
  }
}
