package dev.topple.pipeline;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.topple.Catalog;
import dev.topple.fixtures.Hive;
import dev.topple.fixtures.Messages;
import dev.topple.model.entity.Source;
import dev.topple.model.hook.Refusal.Reason;
import dev.topple.model.wire.HookWriter;
import dev.topple.model.wire.WireLimits;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PipelineTest {
    private static final String ID = "org.apache.atlas.typesystem.json.InstanceSerialization$_Id";
    private static final String REFERENCE = "org.apache.atlas.typesystem.json.InstanceSerialization$_Reference";

    private final Catalog catalog = Catalog.shipped();

    @Test
    void joinsPartsInAnyOrderAndIgnoresARepeat() {
        List<byte[]> parts = new ArrayList<>(HookWriter.records(Messages.json(Hive.table("d.t", "a"), 5), 200));
        Collections.reverse(parts);
        parts.add(1, parts.get(0));

        parts.forEach(this::accept);

        assertThat(catalog.events)
                .hasSize(3)
                .allSatisfy(event -> assertThat(event.source().offset()).isEqualTo(parts.size() - 1));
        assertThat(catalog.pipeline().hasOverdueParts(Long.MAX_VALUE)).isFalse();
    }

    @Test
    void aSplitMessageThatIsRefusedIsOneDeadLetterWithAllItsParts() {
        List<byte[]> parts =
                HookWriter.records(Messages.json(Messages.upsert(Messages.entity("unknown", "x")), 5), 100);

        parts.forEach(this::accept);

        assertThat(catalog.deadLetters)
                .singleElement()
                .satisfies(letter -> assertThat(letter.otherParts())
                        .extracting(Input::value)
                        .containsExactlyElementsOf(parts.subList(0, parts.size() - 1)));
    }

    @Test
    void endlessPartsPushOutTheMessageThatHasWaitedLongest() {
        for (int i = 0; i < 1002; i++) {
            String part = "{'version': {'version': '1.0.0'}, 'msgId': 'm" + i
                    + "', 'msgSplitIdx': 0, 'msgSplitCount': 2, 'message': 'AAAA'}";
            catalog.pipeline()
                    .accept(new Input(
                            new Source("hook", 0, i),
                            null,
                            0,
                            Input.Channel.HOOK,
                            0,
                            i,
                            null,
                            part.replace('\'', '"').getBytes(UTF_8)));
        }

        assertThat(catalog.deadLetters)
                .extracting(
                        DeadLetter::reason, letter -> letter.record().source().offset())
                .containsExactly(tuple(Reason.INCOMPLETE_SPLIT, 0L), tuple(Reason.INCOMPLETE_SPLIT, 1L));
    }

    @Test
    void refusesAMessageThatInflatesPastTheLimit() {
        Pipeline small = new Pipeline(catalog.engine(), new WireLimits(100_000, 200), Duration.ofMinutes(1), catalog);

        small.accept(Input.of(
                new Source("hook", 0, 0),
                0,
                HookWriter.records(new byte[100_001], 10_000).get(0)));

        assertThat(catalog.deadLetters).extracting(DeadLetter::reason).containsExactly(Reason.TOO_LARGE);
    }

    @Test
    void readsTheFourVersionOneMessages() {
        String id = "'id': {'jsonClass': '" + ID + "', 'id': '%s'}";
        String column = "{'jsonClass': '" + REFERENCE + "', " + id.formatted("-2")
                + ", 'typeName': 'hive_column', 'values': {'qualifiedName': 'd.t.a@c', 'name': 'a', 'type': 'int', 'table': {'jsonClass': '"
                + ID + "', 'id': '-1'}}}";
        String table = "{" + id.formatted("-1")
                + ", 'typeName': 'hive_table', 'traitNames': ['PII'], 'values': {'qualifiedName': 'd.t@c', 'name': 't', 'createTime': '2017-03-01T10:00:00.000Z', 'columns': [], 'partitionKeys': [%s]}}";
        String target = "'typeName': 'hive_table', 'attribute': 'qualifiedName', 'attributeValue': ";

        assertThat(catalog.record("{'type': 'ENTITY_CREATE', 'entities': [" + table.formatted(column) + "]}")
                        .neighbours("d.t@c"))
                .containsExactly("d.t.a@c");
        assertThat(catalog.events.get(0).entity().annotations())
                .isEqualTo(Map.of("classifications", List.of(Map.of("typeName", "PII"))));
        assertThat(catalog.record("{'type': 'ENTITY_FULL_UPDATE', 'entities': [" + table.formatted("") + "]}")
                        .deleted())
                .containsExactly("d.t.a@c");
        assertThat(catalog.record(
                                "{'type': 'ENTITY_PARTIAL_UPDATE', " + target
                                        + "'d.t@c', 'entity': {'typeName': 'hive_table', 'values': {'qualifiedName': 'd.u@c'}}}")
                        .live())
                .containsExactly("d.u@c");
        assertThat(catalog.record("{'type': 'ENTITY_DELETE', " + target + "'d.u@c'}")
                        .live())
                .isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            not json                                                                 | MALFORMED_JSON           | line 1, column
            []                                                                       | MALFORMED_JSON           | not a JSON object
            {'type': 'ENTITY_DELETE_V2', 'entities': []} {}                          | MALFORMED_JSON           | More text
            {'type': 'ENTITY_DELETE_V2', 'cascade': false, 'cascade': true}          | MALFORMED_JSON           | given twice
            {}                                                                       | MALFORMED_MESSAGE        | At type
            {'type': 'TYPE_CREATE'}                                                  | UNSUPPORTED_MESSAGE_TYPE | TYPE_CREATE
            {'version': {'version': '1.0.1'}, 'message': {}}                         | UNSUPPORTED_VERSION      | 1.0.1
            {'version': {'version': '1'}, 'cascade': false, 'message': {}}           | MALFORMED_MESSAGE        | inside 'message'
            {'type': 'ENTITY_DELETE_V2', 'entities': [], 'cascade': 'no'}            | MALFORMED_MESSAGE        | At cascade
            {'type': 'ENTITY_DELETE_V2', 'entities': [], 'deleteType': 'PURGE'}      | MALFORMED_MESSAGE        | At deleteType
            {'type': 'ENTITY_DELETE_V2', 'entities': [{'typeName': 'hive_db'}]}      | BAD_REFERENCE            | At entities[0]
            {'type': 'ENTITY_CREATE_V2', 'entities': {'entities': [7]}}              | MALFORMED_MESSAGE        | At entities.entities[0]
            {'version': {'version': '1.0.0'}, 'msgCompressionKind': 'GZIP', 'message': 'AAAA'} | BAD_ENCODING   | gzip
            """)
    void namesTheCauseAndThePlace(String record, Reason reason, String detail) {
        assertThat(catalog.record(record).deadLetters).singleElement().satisfies(letter -> {
            assertThat(letter.reason()).isEqualTo(reason);
            assertThat(letter.detail()).contains(detail);
        });
    }

    @Test
    void refusesJsonThatNestsPastTheLimit() {
        assertThat(catalog.record("{'a': " + "[".repeat(100_000)).deadLetters)
                .extracting(DeadLetter::reason)
                .containsExactly(Reason.TOO_LARGE);
    }

    private void accept(byte[] record) {
        catalog.accept("hook", Input.Channel.HOOK, record);
    }

    @Test
    void takesAnEnumByItsOrdinalInVersionOneOnly() {
        String values = "{'qualifiedName': 'd@c', 'name': 'd', 'clusterName': 'c', 'ownerType': 1}";

        assertThat(catalog.record("{'type': 'ENTITY_CREATE', 'entities': [{'typeName': 'hive_db', 'values': " + values
                                + "}]}")
                        .live())
                .containsExactly("d@c");
        assertThat(catalog.record(
                                "{'type': 'ENTITY_CREATE_V2', 'entities': {'entities': [{'typeName': 'hive_db', 'attributes': "
                                        + values + "}]}}")
                        .deadLetters)
                .extracting(DeadLetter::reason)
                .containsExactly(Reason.INVALID_ATTRIBUTE);
    }

    @Test
    void refusesJsonThatIsSmallButWouldFillTheHeap() {
        new Pipeline(catalog.engine(), new WireLimits(2 << 20, 200), Duration.ofMinutes(1), catalog)
                .accept(Input.of(
                        new Source("hook", 0, 0), 0, ("{\"a\": [" + "{},".repeat(600_000) + "{}]}").getBytes(UTF_8)));

        assertThat(catalog.deadLetters).extracting(DeadLetter::reason).containsExactly(Reason.TOO_LARGE);
    }
}
