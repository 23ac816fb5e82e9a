package dev.fanfare.gateway;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fanfare.features.links.RedirectLocation;
import io.vertx.core.MultiMap;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ShortLinksTest {
  @Test
  void locationEscapesUnsafeCharactersAndPreservesExistingEscapes() {
    assertThat(RedirectLocation.encodeUrl("https://a.example/话?q=a%20b&c=[1]#\r\nSet-Cookie: <x>"))
        .isEqualTo("https://a.example/%E8%AF%9D?q=a%20b&c=[1]#%0D%0ASet-Cookie:%20%3Cx%3E");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ' ',
      textBlock =
          """
      https://bücher.example/a https://xn--bcher-kva.example/a
      HTTP://ü@x:y@BÜCHER.example:8080/ü?ü HTTP://%C3%BC@x:y@xn--bcher-kva.example:8080/%C3%BC?%C3%BC
      https://faß.example https://xn--fa-hia.example
      https://a℀b.example/ https://a%E2%84%80b.example/
      https://A_b.example/ü https://A_b.example/%C3%BC
      http://[::1]:80/ http://[::1]:80/
      """)
  void locationHasPunycodeHost(String url, String expected) {
    assertThat(RedirectLocation.encodeUrl(url)).isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      true | User-Agent | Slackbot-LinkExpanding 1.0
      true | User-Agent | Mozilla/5.0 (compatible; Discordbot/2.0)
      true | User-Agent | facebookexternalhit/1.1
      true | User-Agent | WhatsApp/2.23.20.0 A
      true | User-Agent | http.rb/5.1.1 (Mastodon/4.2.0)
      true | sec-purpose | prefetch;prerender
      true | X-Purpose | preview
      false | User-Agent | Mozilla/5.0 (Linux; Android 10; CUBOT X30) Chrome/120.0 Mobile
      false | User-Agent | Mozilla/5.0 (iPhone) Mobile/15E148 [FBAN/FBIOS;FBAV/440.0]
      false | User-Agent | curl/8.5.0
      false | Accept | text/html
      """)
  void recognizesBotsAndPrefetches(boolean expected, String header, String value) {
    assertThat(
            AutomatedVisits.isBotOrPrefetch(MultiMap.caseInsensitiveMultiMap().add(header, value)))
        .isEqualTo(expected);
  }
}
