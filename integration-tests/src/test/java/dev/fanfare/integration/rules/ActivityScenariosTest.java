package dev.fanfare.integration.rules;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Tests a user's votes, likes and karma. */
class ActivityScenariosTest {
  @RegisterExtension static final ScenarioFixture fixture = new ScenarioFixture(Map.of());

  @Test
  void votesOmitInitialWithdrawnDeletedAndHiddenOnes() {
    fixture.sendAccepted(
        ScenarioFixture.formatEach("{type:'post', user:'author', post:'v%s', time:1}", 1, 2, 3, 4)
            + """
            {type:'post', user:'voter', post:'own', time:1}
            {type:'post', user:'spammer', post:'spam', time:1}
            {type:'vote', user:'voter', post:'v1', time:2}
            {type:'vote', user:'voter', post:'v2', time:3}
            {type:'vote', user:'voter', post:'v3', time:4}
            {type:'vote', user:'voter', post:'v4', time:5}
            {type:'vote', user:'voter', post:'spam', time:6}
            {type:'vote', user:'voter', post:'v1', value:-1, time:7}
            {type:'vote', user:'voter', post:'v3', value:0, time:8}
            {type:'post.delete', post:'v4'}
            {type:'user.ban', user:'spammer'}
            """);
    assertThat(fixture.selectItemFields("users/voter/votes", "post value time"))
        .containsExactly("v1 -1 1970-01-01T00:00:07Z", "v2 1 1970-01-01T00:00:03Z");
  }

  @Test
  void likesIncludeIdsWithoutAPostAndOmitUnlikedAndDeletedOnes() {
    fixture.sendAccepted(
        """
        {type:'post', user:'writer', post:'removed'}
        {type:'like', user:'fan', post:'removed', time:1}
        {type:'like', user:'fan', post:'absent', time:2}
        {type:'unlike', user:'fan', post:'absent', time:1}
        {type:'unlike', user:'fan', post:'undone', time:4}
        {type:'like', user:'fan', post:'undone', time:3}
        {type:'post.delete', post:'removed'}
        """);
    assertThat(fixture.selectItemFields("users/fan/likes", "post time"))
        .containsExactly("absent 1970-01-01T00:00:02Z");
  }

  @Test
  void likesOfAVeryActiveUserArePagedInOrder() {
    fixture.sendAccepted(
        ScenarioFixture.formatEach(
            "{type:'like', user:'busy', post:'b%1$s', time:%1$s}",
            IntStream.range(0, 5000).boxed().toArray()));
    String cursor = fixture.selectFields("users/busy/likes?limit=1000&page=4", "next");
    assertThat(fixture.selectItemFields("users/busy/likes?limit=2&cursor=" + cursor, "post"))
        .containsExactly("b999", "b998");
  }

  @Test
  void karmaSumsTheVotesOfLivePosts() {
    fixture.sendAccepted(
        """
        {type:'vote', user:'a', post:'k1'}
        {type:'post', user:'sage', post:'k1'}
        {type:'post', user:'sage', post:'k2', up:1000000000, down:3}
        {type:'post', user:'sage', post:'k3', down:5}
        """);
    assertThat(fixture.selectFields("users/sage", "karma")).isEqualTo("999999994");
    fixture.sendAccepted(
        "{type:'post.delete', post:'k2'} {type:'vote', user:'a', post:'k1', value:-1}");
    assertThat(fixture.selectFields("users/sage", "karma")).isEqualTo("-5");
  }
}
