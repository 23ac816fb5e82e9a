package dev.fanfare.integration.dashboard;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fanfare.testkit.http.ApiClient;
import org.junit.jupiter.api.Test;
import org.openqa.selenium.Keys;

/** Tests the rankings of posts, and threads. */
class DashboardPostsTest extends DashboardFixture {
  @Test
  void postsAreSortedAndFilteredByKeyboardAndEachViewHasUrl() {
    open("/#/posts");
    browser.awaitTexts(TITLES, "Middle", "Oldest", MARKUP);
    browser.focus("#sort-score");
    browser.pressKeys(Keys.TAB, Keys.ENTER);
    browser.awaitTexts(TITLES, MARKUP, "Middle", "Oldest");
    browser.pressKeys(Keys.TAB, Keys.ENTER);
    browser.awaitTexts(TITLES, "Oldest", "Middle", MARKUP);
    browser.pressKeys(Keys.TAB, Keys.TAB, "news", Keys.ENTER);
    browser.awaitTexts(TITLES, "Oldest");
    assertThat(browser.getUrl()).endsWith("/#/posts?sort=top&group=news");
    browser.reload();
    browser.awaitTexts(TITLES, "Oldest");
    browser.navigateBack();
    browser.awaitTexts(TITLES, "Oldest", "Middle", MARKUP);
  }

  @Test
  void repostShowsItsOriginalAndLinksToItsReplies() {
    pipeline
        .getClient()
        .sendEvents(
            ApiClient.toDoubleQuotes(
                """
        {'type':'post','user':'quoted','post':'quote','reply_to':'absent','title':'Quote'}
        {'type':'post','user':'quoted','post':'answer','reply_to':'quote','title':'Answer'}
        {'type':'post','user':'sharer','post':'share','repost_of':'quote'}
        """));
    open("/#/users?user=sharer&list=posts");
    browser.awaitTexts(".posts .posts h3", "Quote");
    browser.awaitTextContaining(".posts .posts .meta", "1 reply", "1 repost");
    browser.click(".posts .posts a[href*='post=quote'].thread-link");
    browser.awaitTexts(TITLES, "Quote", "Answer");
  }

  @Test
  void userContentIsEscaped() {
    open("/#/posts?group=%3Cu%3Eg%3C/u%3E");
    browser.awaitTexts("h1", "Posts in <u>g</u>");
    browser.click(".user a");
    browser.awaitTexts("h1", "<b>a/b?c#d&e</b>");
    browser.awaitTexts(TITLES, MARKUP);
    browser.click(TITLES + " a");
    browser.awaitTextContaining(
        "main", "Post <i>%", "<script>alert(1)</script>", "12345678901234567890123");
    browser.awaitTexts("main :is(img, script, i, u, a:not([href^='#/']))");
    open("/#/posts?post=..");
    browser.awaitTextContaining(".empty", "A browser cannot request");
  }

  @Test
  void postsAreFilteredByTagAndTime() {
    open("/#/posts");
    browser.click(".post p a[href*='tag=']");
    browser.awaitTexts("h1", "Posts tagged #tea");
    browser.awaitTexts(TITLES, "Middle");
    open("/#/posts?sort=new");
    browser.awaitTexts(TITLES, MARKUP, "Middle", "Oldest");
    browser.focus("#until");
    browser.pressKeys("10222019", Keys.ENTER);
    browser.awaitTexts(TITLES, "Middle", "Oldest");
    browser.focus("#since");
    browser.pressKeys("10212019", Keys.ENTER);
    browser.awaitTexts(TITLES, "Middle");
    browser.click("#period-week");
    browser.awaitTextContaining(".empty", "No posts match.");
    assertThat(browser.getUrl()).endsWith("/#/posts?sort=new&period=week");
  }

  @Test
  void threadIsNestedSortedAndContinued() {
    sendEvents(
        """
      {'type':'post','user':'ed','post':'root','reply_to':'absent','title':'Root'}
      {'type':'post','user':'ed','post':'few','reply_to':'root','title':'Few','up':10,'time':'2019-01-01'}
      {'type':'post','user':'ed','post':'many','reply_to':'root','title':'Many','up':600,'down':400,'time':'2019-01-02'}
      {'type':'post','user':'ed','post':'share-none','repost_of':'missing'}
      """);
    sendNumberedEvents(
        "{'type':'post','user':'ed','post':'n%d','reply_to':'many','title':'<b>%<d</b>','up':%<d}",
        11);
    emulatePhone();
    open("/#/posts?post=root");
    String firstLevel = ".thread > .live > .posts > li > .post h3";
    browser.awaitTexts(firstLevel, "Few", "Many");
    browser.focus("#sort-best");
    browser.pressKeys(Keys.TAB, Keys.ENTER);
    browser.awaitTexts(firstLevel, "Many", "Few");
    assertThat(browser.getTexts("[data-key=many] .replies h3")).hasSize(10).startsWith("<b>11</b>");
    assertNoHorizontalOverflow();
    browser.click(".more-replies");
    browser.awaitTexts(TITLES, "Many", "<b>1</b>");
    open("/#/posts?post=share-none");
    browser.awaitTexts(".original", "The shared post is missing, deleted or hidden.");
  }
}
