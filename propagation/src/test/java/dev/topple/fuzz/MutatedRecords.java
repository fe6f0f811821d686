package dev.topple.fuzz;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.Streams;
import dev.topple.fixtures.Hive;
import dev.topple.fixtures.Messages;
import dev.topple.fixtures.Trino;
import dev.topple.model.command.Action;
import dev.topple.model.command.Command;
import dev.topple.model.command.Document;
import dev.topple.model.command.Scope;
import dev.topple.model.entity.DeleteMode;
import dev.topple.model.entity.Guid;
import dev.topple.model.hook.HookMessage;
import dev.topple.model.wire.CommandFormat;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;

/** Makes records that are nearly right: a valid V1, V2 or command record with a few values changed, and perhaps compressed. */
final class MutatedRecords {
    private static final ObjectMapper JSON = new ObjectMapper();
    private static final long TIME = 1_790_000_100_000L;

    private static final String V1_TABLE = """
            {'jsonClass': '$_Reference', 'id': {'id': '-1'}, 'typeName': 'hive_table', 'traitNames': ['P'],
             'traits': {'P': {'typeName': 'P', 'values': {'level': 1}}},
             'values': {'qualifiedName': 'd.v@primary', 'name': 'v', 'createTime': '2026-01-01T00:00:00.000Z',
               'db': {'jsonClass': '$_Reference', 'id': {'id': '-2'}, 'typeName': 'hive_db', 'values':
                 {'qualifiedName': 'd@primary', 'name': 'd', 'clusterName': 'c', 'ownerType': {'value': 'USER', 'ordinal': 1}}},
               'columns': [{'jsonClass': '$_Reference', 'id': {'id': '-3'}, 'typeName': 'hive_column', 'values':
                 {'qualifiedName': 'd.v.a@primary', 'name': 'a', 'type': 'int', 'table': {'jsonClass': '$_Id', 'id': '-1'}}}]}}
            """;
    private static final String V1_TARGET =
            "'typeName': 'hive_table', 'attribute': 'qualifiedName', 'attributeValue': 'd.t@primary'";
    private static final String ANNOTATED = """
            {'type': 'ENTITY_FULL_UPDATE_V2', 'user': 'etl', 'entities': {'entities': [{'typeName': 'hive_table', 'guid': '-1',
              'attributes': {'qualifiedName': 'd.w@primary', 'name': 'w', 'owner': 'etl', 'description': 'text'},
              'classifications': [{'typeName': 'P', 'attributes': {'level': 1}}], 'labels': ['hot'],
              'customAttributes': {'team': 'a'}, 'businessAttributes': {'cost': {'centre': 7}}}]}}
            """;

    private static final JsonNode ODD_VALUES = parse("""
            [null, true, 0, -1, 1.5, 1e400, 281474976710656, 9223372036854775807, 99999999999999999999, '', '-1', '@', '.', '\\u0000',
             '\\ud800', 'DataSet', 'hive_db', 'hive_column', 'd@primary', 'd.t@primary', 'd.u@primary', 'd.t.a@primary',
             '0b7e7a52-3c1f-4d55-9d0e-5c1b7f1e2a11', [], [null], [[]], [''], {}, {'': null}, {'typeName': null}, {'guid': '-1'}]
            """);

    private final List<List<JsonNode>> validByKind;

    /** @param cascade one that the graph has, for the commands that take one */
    MutatedRecords(Guid cascade) {
        Stream<String> versionOne = Stream.of(
                "{'type': 'ENTITY_CREATE', 'user': 'etl', 'entities': [" + V1_TABLE + "]}",
                "{'type': 'ENTITY_PARTIAL_UPDATE', " + V1_TARGET + ", 'entity': " + V1_TABLE + "}",
                "{'type': 'ENTITY_DELETE', " + V1_TARGET + "}");
        Stream<HookMessage> versionTwo = Stream.of(
                Hive.tableWithDdl("d.t", List.of("b"), TIME),
                Trino.table("d.u", "a"),
                Hive.insert("d.u", "d.t", List.of("a"), TIME),
                Hive.renameColumn("d.t", "a", "b"),
                Hive.renameTable("d.t", "e.u", List.of()).get(1),
                Hive.dropDatabase("d"));
        Stream<Action> commands = Stream.of(
                new Action.Delete(Messages.ref("hive_table", "d.t@primary"), true, DeleteMode.SOFT, null),
                new Action.Restore(cascade),
                new Action.RestoreUnder("hive_db", "d@primary", 1),
                new Action.Purge(cascade),
                new Action.PurgeBefore(TIME),
                new Action.Release(cascade),
                new Action.Republish(),
                new Action.RepublishDeletes(1),
                new Action.Import(Hive.table("d.u", "a")),
                new Action.Tidy(List.of(new Action.Tidy.Name("hive_table", "d.u@primary")), List.of(cascade)),
                new Action.Cover(
                        List.of(new Scope("hive_table", "", "@primary")), List.of(), Map.of("lake", "primary")),
                new Action.Reconcile(List.of(new Document("1", "hive_table", "d.gone@primary"))));
        validByKind = List.of(
                versionOne.map(MutatedRecords::parse).toList(),
                Stream.concat(
                                Stream.of(parse(ANNOTATED)),
                                versionTwo.map(message -> parse(Messages.json(message, TIME))))
                        .toList(),
                commands.map(action -> parse(CommandFormat.write(new Command(new Guid(1, 1), "ops", TIME, 0, action))))
                        .toList());
    }

    /** The records before any change. */
    Stream<byte[]> valid() {
        return validByKind.stream().flatMap(List::stream).map(MutatedRecords::bytes);
    }

    byte[] next(Choices choices) {
        JsonNode record = choices.oneOf(choices.oneOf(validByKind)).deepCopy();
        for (int left = 1 + choices.below(3); left > 0; left--) {
            mutate(record, choices);
        }
        if (choices.oneIn(4)) {
            record = compressed(record);
            if (choices.oneIn(4)) {
                mutate(record, choices);
            }
        }
        byte[] bytes = bytes(record);
        if (choices.oneIn(10)) {
            bytes[choices.below(bytes.length)] = (byte) choices.below(256);
        }
        return bytes;
    }

    /** Removes one value, or replaces it by an odd one or by another part of the record. */
    private static void mutate(JsonNode record, Choices choices) {
        List<JsonNode> containers = containers(record).toList();
        if (containers.isEmpty()) {
            return;
        }
        JsonNode container = choices.oneOf(containers);
        JsonNode donor = choices.oneIn(4) ? choices.oneOf(containers) : ODD_VALUES;
        JsonNode value = choices.oneOf(ImmutableList.copyOf(donor)).deepCopy();
        boolean removes = choices.oneIn(5);
        if (container instanceof ObjectNode object) {
            String field = choices.oneOf(ImmutableList.copyOf(object.fieldNames()));
            if (removes) {
                object.remove(field);
            } else {
                object.set(field, value);
            }
        } else if (container instanceof ArrayNode array) {
            int index = choices.below(array.size());
            if (removes) {
                array.remove(index);
            } else if (choices.oneIn(2)) {
                array.add(value);
            } else {
                array.set(index, value);
            }
        }
    }

    private static Stream<JsonNode> containers(JsonNode node) {
        return node.isEmpty()
                ? Stream.empty()
                : Stream.concat(Stream.of(node), Streams.stream(node).flatMap(MutatedRecords::containers));
    }

    private static JsonNode compressed(JsonNode record) {
        ByteArrayOutputStream packed = new ByteArrayOutputStream();
        try (GZIPOutputStream out = new GZIPOutputStream(packed)) {
            out.write(bytes(record));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return parse(
                "{'version': {'version': '1.0.0'}, 'msgCompressionKind': 'GZIP', 'msgId': 'm', 'msgSplitIdx': 0, 'msgSplitCount': 1, 'spooled': false, 'message': '"
                        + Base64.getEncoder().encodeToString(packed.toByteArray()) + "'}");
    }

    private static JsonNode parse(String singleQuoted) {
        return parse(singleQuoted.replace('\'', '"').getBytes(UTF_8));
    }

    private static JsonNode parse(byte[] json) {
        try {
            return JSON.readTree(json);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static byte[] bytes(JsonNode json) {
        try {
            return JSON.writeValueAsBytes(json);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
