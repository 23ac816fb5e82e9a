package dev.fanfare.integration.rules;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class VoteScenariosTest {
  @RegisterExtension static final ScenarioFixture fixture = new ScenarioFixture(Map.of());

  @Test
  void authorVoteReplacesInitialUpvote() {
    fixture.sendAccepted("{type:'post', user:'ana', post:'own', time:1700000000.9}");
    assertThat(fixture.selectFields("posts/own", "votes up down score"))
        .isEqualTo("1 1 0 1700000400");
    fixture.sendAccepted("{type:'vote', user:'ana', post:'own', value:-1, time:1700000001}");
    assertThat(fixture.selectFields("posts/own", "votes up down score"))
        .isEqualTo("-1 0 1 1699999600");
  }

  @Test
  void userHasOneVoteAndLatestEventTimeWins() {
    fixture.sendAccepted(
        """
        {type:'post', user:'ana', post:'one', time:100}
        {type:'vote', user:'bo', post:'one', time:101}
        {type:'vote', user:'bo', post:'one', time:102}
        {type:'vote', user:'cy', post:'one', value:0, time:102}
        {type:'vote', user:'cy', post:'one', value:1, time:101}
        {type:'vote', user:'di', post:'one', value:1, time:101}
        {type:'vote', user:'di', post:'one', value:-1, time:101}
        """);
    assertThat(fixture.selectFields("posts/one?viewer=bo", "up down viewer/vote"))
        .isEqualTo("2 1 1");
    assertThat(fixture.selectFields("posts/one?viewer=cy", "viewer/vote")).isEqualTo("0");
    assertThat(fixture.selectFields("posts/one?viewer=di", "viewer/vote")).isEqualTo("-1");
  }

  @Test
  void initialCountsReplaceAuthorUpvote() {
    fixture.sendAccepted(
        """
        {type:'post', user:'ana', post:'moved', up:10, down:3, time:100}
        {type:'vote', user:'bo', post:'moved', time:101}
        """);
    assertThat(fixture.selectFields("posts/moved?viewer=ana", "votes up down viewer/vote"))
        .isEqualTo("8 11 3 0");
  }

  @Test
  void votingClosesSevenDaysAfterPostTime() {
    fixture.sendAccepted("{type:'post', user:'ana', post:'old', time:'2019-10-01'}");
    assertThat(
            fixture.sendAndGetRejections(
                """
                {type:'vote', user:'bo', post:'old', time:'2019-10-08T00:00:00Z'}
                {type:'vote', user:'cy', post:'old', time:'2019-10-08T00:00:00.001Z'}
                {type:'vote', user:'di', post:'old'}
                """))
        .containsExactly("1 voting_closed", "2 voting_closed");
    assertThat(fixture.selectFields("posts/old", "votes")).isEqualTo("2");
  }

  @Test
  void earlyVotesArePendingUntilPostArrives() {
    fixture.sendAccepted(
        """
        {type:'vote', user:'bo', post:'late', time:'2019-10-02'}
        {type:'vote', user:'bo', post:'late', value:-1, time:'2019-11-01'}
        """);
    assertThat(fixture.fetchStatusCode("posts/late")).isEqualTo(404);
    assertThat(fixture.selectFields("status", "totals/waiting")).isEqualTo("2");

    fixture.sendAccepted("{type:'post', user:'ana', post:'late', time:'2019-10-01'}");
    assertThat(fixture.selectFields("posts/late", "up down")).isEqualTo("2 0");
    assertThat(fixture.selectFields("status", "totals/waiting")).isEqualTo("0");
  }

  @Test
  void voteAdds400PointsAndTiesSortByIdDescending() {
    fixture.sendAccepted(
        """
        {type:'post', user:'ana', post:'a', group:'g', time:1000}
        {type:'post', user:'ana', post:'b', group:'g', time:1400}
        {type:'post', user:'ana', post:'c', group:'g', time:1399}
        {type:'vote', user:'bo', post:'a', time:1001}
        """);
    assertThat(fixture.selectItemFields("posts?group=g", "id score"))
        .containsExactly("b 1800", "a 1800", "c 1799");
    assertThat(fixture.selectItemFields("posts?group=g&sort=new", "id"))
        .containsExactly("b", "c", "a");
    assertThat(fixture.selectItemFields("posts?group=g&sort=top", "id"))
        .containsExactly("a", "c", "b");
  }
}
