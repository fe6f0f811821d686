package dev.topple.files;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.topple.model.command.Document;
import java.io.ByteArrayInputStream;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class IndexListingTest {
    private static List<Document> read(String text, Character delimiter) {
        List<Document> documents = new ArrayList<>();
        IndexListing.read("-", new ByteArrayInputStream(text.getBytes(UTF_8)), delimiter, documents::add);
        return documents;
    }

    @Test
    void readsCsvWithAnotherDelimiter() {
        assertThat(read("_id;type;qualifiedName\r\n007; hive_db ;\"a;b@c\"\r\n", ';'))
                .containsExactly(new Document("007", "hive_db", "a;b@c"));
    }

    @Test
    void refusesToGuessBetweenTwoIds() {
        assertThatThrownBy(() -> read("{\"id\": 1, \"_id\": 2, \"typeName\": \"t\", \"qualifiedName\": \"n\"}", null))
                .hasMessageContaining("record 1 has both 'id' and '_id'");
    }
}
