openapi: 3.1.0
info:
  title: Topple
  version: "1"
  description: >-
    Any instance answers for any estate. Times are epoch milliseconds. A field with no value is left out.
    A POST needs `Content-Type: application/json` and a body of at most 1 MiB.
security: [bearer: [], basic: []]
paths:
  /health/live:
    get:
      summary: Whether the process is up
      security: []
      responses:
        "200": {description: It is.}
  /health/ready:
    get:
      summary: Whether it is consuming. Status 503 if not
      security: []
      responses:
        "200": {description: It is. Lists any alerts.}
  /metrics:
    get:
      summary: Metrics
      responses:
        "200": {description: In the Prometheus text format.}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/openapi.json:
    get:
      summary: This document
      security: []
      responses:
        "200": {description: OpenAPI 3.1.}
  /api/v1/status:
    get:
      summary: Counters, lag, held cascades and alerts
      parameters:
        - $ref: "#/components/parameters/estate"
      responses:
        "200":
          description: Found.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Status"}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/entities:
    get:
      summary: Live entities whose qualified names start with a prefix
      parameters:
        - $ref: "#/components/parameters/prefix"
        - $ref: "#/components/parameters/type"
        - $ref: "#/components/parameters/estate"
        - $ref: "#/components/parameters/limit"
        - $ref: "#/components/parameters/cursor"
      responses:
        "200":
          description: A page. `next` is the cursor of the following one.
          content:
            application/json:
              schema: {type: object, properties: {items: {type: array, items: {$ref: "#/components/schemas/Entity"}}, next: {type: string}}}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/history:
    get:
      summary: Each delete of a name, and why
      parameters:
        - $ref: "#/components/parameters/type"
        - $ref: "#/components/parameters/name"
        - $ref: "#/components/parameters/estate"
        - $ref: "#/components/parameters/limit"
      responses:
        "200":
          description: Found.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/History"}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/plan:
    get:
      summary: What a delete of a guid, or of a type and a name, would take
      parameters:
        - $ref: "#/components/parameters/guid"
        - $ref: "#/components/parameters/type"
        - $ref: "#/components/parameters/name"
        - $ref: "#/components/parameters/cascade"
        - $ref: "#/components/parameters/plan"
        - $ref: "#/components/parameters/estate"
        - $ref: "#/components/parameters/parent"
        - $ref: "#/components/parameters/childType"
        - $ref: "#/components/parameters/offset"
        - $ref: "#/components/parameters/treeLimit"
        - $ref: "#/components/parameters/depth"
        - $ref: "#/components/parameters/flat"
      responses:
        "200":
          description: Found.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Plan"}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/cascades:
    get:
      summary: Cascades, newest first
      parameters:
        - $ref: "#/components/parameters/estate"
        - $ref: "#/components/parameters/limit"
        - $ref: "#/components/parameters/cursor"
      responses:
        "200":
          description: A page. `next` is the cursor of the following one.
          content:
            application/json:
              schema: {type: object, properties: {items: {type: array, items: {$ref: "#/components/schemas/Cascade"}}, next: {type: string}}}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/held:
    get:
      summary: Cascades that are held or being released, newest first
      parameters:
        - $ref: "#/components/parameters/estate"
        - $ref: "#/components/parameters/limit"
        - $ref: "#/components/parameters/cursor"
      responses:
        "200":
          description: A page. `next` is the cursor of the following one.
          content:
            application/json:
              schema: {type: object, properties: {items: {type: array, items: {$ref: "#/components/schemas/Cascade"}}, next: {type: string}}}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/cascades/{id}:
    get:
      summary: One cascade
      parameters:
        - $ref: "#/components/parameters/id"
        - $ref: "#/components/parameters/estate"
      responses:
        "200":
          description: Found.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Cascade"}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/cascades/{id}/tree:
    get:
      summary: What a cascade took
      parameters:
        - $ref: "#/components/parameters/id"
        - $ref: "#/components/parameters/estate"
        - $ref: "#/components/parameters/parent"
        - $ref: "#/components/parameters/childType"
        - $ref: "#/components/parameters/offset"
        - $ref: "#/components/parameters/treeLimit"
        - $ref: "#/components/parameters/depth"
        - $ref: "#/components/parameters/flat"
      responses:
        "200":
          description: Found.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Outline"}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/cascades/{id}/restore:
    post:
      summary: Bring back what a cascade took
      parameters:
        - $ref: "#/components/parameters/id"
        - $ref: "#/components/parameters/estate"
        - $ref: "#/components/parameters/wait"
        - $ref: "#/components/parameters/dryRun"
      requestBody: {content: {application/json: {schema: {type: object}}}}
      responses:
        "200": {$ref: "#/components/responses/Done"}
        "202": {$ref: "#/components/responses/Pending"}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/cascades/{id}/purge:
    post:
      summary: Remove what a cascade took, for good
      parameters:
        - $ref: "#/components/parameters/id"
        - $ref: "#/components/parameters/estate"
        - $ref: "#/components/parameters/wait"
        - $ref: "#/components/parameters/dryRun"
      requestBody: {content: {application/json: {schema: {type: object}}}}
      responses:
        "200": {$ref: "#/components/responses/Done"}
        "202": {$ref: "#/components/responses/Pending"}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/cascades/{id}/release:
    post:
      summary: Carry out a held cascade
      parameters:
        - $ref: "#/components/parameters/id"
        - $ref: "#/components/parameters/estate"
        - $ref: "#/components/parameters/wait"
        - $ref: "#/components/parameters/dryRun"
      requestBody: {content: {application/json: {schema: {type: object}}}}
      responses:
        "200": {$ref: "#/components/responses/Done"}
        "202": {$ref: "#/components/responses/Pending"}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/cascades/{id}/discard:
    post:
      summary: Drop a held cascade
      parameters:
        - $ref: "#/components/parameters/id"
        - $ref: "#/components/parameters/estate"
        - $ref: "#/components/parameters/wait"
        - $ref: "#/components/parameters/dryRun"
      requestBody: {content: {application/json: {schema: {type: object}}}}
      responses:
        "200": {$ref: "#/components/responses/Done"}
        "202": {$ref: "#/components/responses/Pending"}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/delete:
    post:
      summary: Delete an entity and all that goes with it
      parameters:
        - $ref: "#/components/parameters/estate"
        - $ref: "#/components/parameters/wait"
        - $ref: "#/components/parameters/dryRun"
      requestBody: {content: {application/json: {schema: {$ref: "#/components/schemas/Delete"}}}}
      responses:
        "200": {$ref: "#/components/responses/Done"}
        "202": {$ref: "#/components/responses/Pending"}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/restore-under:
    post:
      summary: Undo every cascade since a time that began at or under an entity
      parameters:
        - $ref: "#/components/parameters/estate"
        - $ref: "#/components/parameters/wait"
        - $ref: "#/components/parameters/dryRun"
      requestBody: {content: {application/json: {schema: {$ref: "#/components/schemas/RestoreUnder"}}}}
      responses:
        "200": {$ref: "#/components/responses/Done"}
        "202": {$ref: "#/components/responses/Pending"}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/purge:
    post:
      summary: Remove all that was soft-deleted before a time
      parameters:
        - $ref: "#/components/parameters/estate"
        - $ref: "#/components/parameters/wait"
        - $ref: "#/components/parameters/dryRun"
      requestBody: {content: {application/json: {schema: {$ref: "#/components/schemas/Purge"}}}}
      responses:
        "200": {$ref: "#/components/responses/Done"}
        "202": {$ref: "#/components/responses/Pending"}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/republish:
    post:
      summary: Emit every live entity again, or the deletes since a time
      parameters:
        - $ref: "#/components/parameters/estate"
        - $ref: "#/components/parameters/wait"
        - $ref: "#/components/parameters/dryRun"
      requestBody: {content: {application/json: {schema: {$ref: "#/components/schemas/Republish"}}}}
      responses:
        "200": {$ref: "#/components/responses/Done"}
        "202": {$ref: "#/components/responses/Pending"}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/rebuild:
    post:
      summary: Build the graph again from the journal, and emit what differs from what consumers were told
      parameters:
        - $ref: "#/components/parameters/estate"
        - $ref: "#/components/parameters/wait"
      requestBody: {content: {application/json: {schema: {type: object}}}}
      responses:
        "200": {$ref: "#/components/responses/Done"}
        "202": {$ref: "#/components/responses/Pending"}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/alerts/clear:
    post:
      summary: Forget the alerts
      parameters:
        - $ref: "#/components/parameters/estate"
        - $ref: "#/components/parameters/wait"
        - $ref: "#/components/parameters/dryRun"
      requestBody: {content: {application/json: {schema: {type: object}}}}
      responses:
        "200": {$ref: "#/components/responses/Done"}
        "202": {$ref: "#/components/responses/Pending"}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/catch-up:
    post:
      summary: Wait until one estate has consumed what its topics hold now. Writes nothing
      parameters:
        - $ref: "#/components/parameters/estate"
        - $ref: "#/components/parameters/wait"
      requestBody: {content: {application/json: {schema: {type: object}}}}
      responses:
        "200":
          description: It has if `done` is true.
          content: {application/json: {schema: {$ref: "#/components/schemas/Command"}}}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/checkpoint:
    post:
      summary: A command that does nothing, and so is done once all before it are
      parameters:
        - $ref: "#/components/parameters/estate"
        - $ref: "#/components/parameters/wait"
        - $ref: "#/components/parameters/dryRun"
      requestBody: {content: {application/json: {schema: {type: object}}}}
      responses:
        "200": {$ref: "#/components/responses/Done"}
        "202": {$ref: "#/components/responses/Pending"}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/backfill/messages:
    post:
      summary: Send, as spooled, those messages that would change one estate. The body may be 16 MiB
      parameters:
        - $ref: "#/components/parameters/estate"
        - $ref: "#/components/parameters/dryRun"
      requestBody: {content: {application/json: {schema: {$ref: "#/components/schemas/Backfill"}}}}
      responses:
        "200":
          description: Sent, but not yet applied.
          content: {application/json: {schema: {$ref: "#/components/schemas/Batch"}}}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/backfill/prune:
    post:
      summary: Send deletes, as of `time`, for those names that may be pruned. Each is judged again as it is applied
      parameters:
        - $ref: "#/components/parameters/estate"
        - $ref: "#/components/parameters/dryRun"
      requestBody: {content: {application/json: {schema: {$ref: "#/components/schemas/Prune"}}}}
      responses:
        "200":
          description: Sent, but not yet applied.
          content: {application/json: {schema: {$ref: "#/components/schemas/Batch"}}}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/backfill/cover:
    post:
      summary: Record the scopes that a backfill has sent in full
      parameters:
        - $ref: "#/components/parameters/estate"
        - $ref: "#/components/parameters/wait"
        - $ref: "#/components/parameters/dryRun"
      requestBody: {content: {application/json: {schema: {$ref: "#/components/schemas/Cover"}}}}
      responses:
        "200": {$ref: "#/components/responses/Done"}
        "202": {$ref: "#/components/responses/Pending"}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/backfill/losses:
    get:
      summary: Say whether an estate has lost hook records
      parameters:
        - $ref: "#/components/parameters/estate"
      responses:
        "200":
          description: The fingerprint changes with every new loss, and is left out if there is none.
          content: {application/json: {schema: {type: object, properties: {fingerprint: {type: string}}}}}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/backfill/make-up:
    post:
      summary: Record that a Hive namespace has been pruned since the losses, and clear their alerts once all have been
      parameters:
        - $ref: "#/components/parameters/estate"
        - $ref: "#/components/parameters/wait"
        - $ref: "#/components/parameters/dryRun"
      requestBody: {content: {application/json: {schema: {$ref: "#/components/schemas/MakeUp"}}}}
      responses:
        "200": {$ref: "#/components/responses/Done"}
        "202": {$ref: "#/components/responses/Pending"}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/reconcile/check:
    post:
      summary: Say which documents of an index are stale
      parameters:
        - $ref: "#/components/parameters/estate"
      requestBody: {content: {application/json: {schema: {$ref: "#/components/schemas/Documents"}}}}
      responses:
        "200":
          description: A verdict for each document, in their order.
          content: {application/json: {schema: {$ref: "#/components/schemas/Reconcile"}}}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/reconcile/emit:
    post:
      summary: Emit a delete for each document that is still stale when its turn comes
      parameters:
        - $ref: "#/components/parameters/estate"
        - $ref: "#/components/parameters/wait"
        - $ref: "#/components/parameters/dryRun"
      requestBody: {content: {application/json: {schema: {$ref: "#/components/schemas/Documents"}}}}
      responses:
        "200": {$ref: "#/components/responses/Done"}
        "202": {$ref: "#/components/responses/Pending"}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/commands/{id}:
    get:
      summary: The outcome of a command. Use the URL that it gave
      parameters:
        - $ref: "#/components/parameters/id"
        - $ref: "#/components/parameters/estate"
        - $ref: "#/components/parameters/wait"
      responses:
        "200": {$ref: "#/components/responses/Done"}
        "202": {$ref: "#/components/responses/Pending"}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/dead-letters:
    get:
      summary: Dead letters, newest first
      parameters:
        - $ref: "#/components/parameters/reason"
        - $ref: "#/components/parameters/estate"
        - $ref: "#/components/parameters/limit"
        - $ref: "#/components/parameters/cursor"
      responses:
        "200":
          description: A page. `next` is the cursor of the following one.
          content:
            application/json:
              schema: {type: object, properties: {items: {type: array, items: {$ref: "#/components/schemas/DeadLetter"}}, next: {type: string}}}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/dead-letters/{id}:
    get:
      summary: One dead letter, with its whole value
      parameters:
        - $ref: "#/components/parameters/id"
      responses:
        "200":
          description: Found.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/DeadLetter"}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/dead-letters/retry:
    post:
      summary: Send dead letters again
      parameters:
        - $ref: "#/components/parameters/estate"
        - $ref: "#/components/parameters/wait"
      requestBody: {content: {application/json: {schema: {$ref: "#/components/schemas/Retry"}}}}
      responses:
        "200": {$ref: "#/components/responses/Done"}
        "202": {$ref: "#/components/responses/Pending"}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/retries/{id}:
    get:
      summary: The outcome of a retry. Use the URL that it gave
      parameters:
        - $ref: "#/components/parameters/id"
        - $ref: "#/components/parameters/since"
        - $ref: "#/components/parameters/sent"
        - $ref: "#/components/parameters/estate"
        - $ref: "#/components/parameters/wait"
      responses:
        "200": {$ref: "#/components/responses/Done"}
        "202": {$ref: "#/components/responses/Pending"}
        default: {$ref: "#/components/responses/Error"}
  /api/atlas/v2/entity/guid/{guid}:
    get:
      summary: An entity by guid, deleted or not
      parameters:
        - $ref: "#/components/parameters/pathGuid"
        - $ref: "#/components/parameters/minExtInfo"
        - $ref: "#/components/parameters/ignoreRelationships"
        - $ref: "#/components/parameters/estate"
      responses:
        "200": {description: As Atlas spells it.}
        default: {$ref: "#/components/responses/AtlasError"}
    delete:
      summary: Delete an entity. Status 202 if that is held or still waits
      parameters:
        - $ref: "#/components/parameters/pathGuid"
        - $ref: "#/components/parameters/cascade"
        - $ref: "#/components/parameters/estate"
        - $ref: "#/components/parameters/wait"
      responses:
        "200": {description: As Atlas spells it.}
        default: {$ref: "#/components/responses/AtlasError"}
  /api/atlas/v2/entity/guid/{guid}/header:
    get:
      summary: Its header
      parameters:
        - $ref: "#/components/parameters/pathGuid"
        - $ref: "#/components/parameters/estate"
      responses:
        "200": {description: As Atlas spells it.}
        default: {$ref: "#/components/responses/AtlasError"}
  /api/atlas/v2/entity/uniqueAttribute/type/{type}:
    get:
      summary: An entity by unique attribute
      parameters:
        - $ref: "#/components/parameters/pathType"
        - $ref: "#/components/parameters/attribute"
        - $ref: "#/components/parameters/minExtInfo"
        - $ref: "#/components/parameters/ignoreRelationships"
        - $ref: "#/components/parameters/estate"
      responses:
        "200": {description: As Atlas spells it.}
        default: {$ref: "#/components/responses/AtlasError"}
    delete:
      summary: Delete an entity. Status 202 if that is held or still waits
      parameters:
        - $ref: "#/components/parameters/pathType"
        - $ref: "#/components/parameters/attribute"
        - $ref: "#/components/parameters/cascade"
        - $ref: "#/components/parameters/estate"
        - $ref: "#/components/parameters/wait"
      responses:
        "200": {description: As Atlas spells it.}
        default: {$ref: "#/components/responses/AtlasError"}
  /api/atlas/v2/entity/uniqueAttribute/type/{type}/header:
    get:
      summary: Its header
      parameters:
        - $ref: "#/components/parameters/pathType"
        - $ref: "#/components/parameters/attribute"
        - $ref: "#/components/parameters/estate"
      responses:
        "200": {description: As Atlas spells it.}
        default: {$ref: "#/components/responses/AtlasError"}
  /api/atlas/v2/entity/bulk:
    get:
      summary: Entities by guid, which may be repeated
      parameters:
        - $ref: "#/components/parameters/guid"
        - $ref: "#/components/parameters/minExtInfo"
        - $ref: "#/components/parameters/ignoreRelationships"
        - $ref: "#/components/parameters/estate"
      responses:
        "200": {description: As Atlas spells it.}
        default: {$ref: "#/components/responses/AtlasError"}
  /api/atlas/v2/entity/bulk/uniqueAttribute/type/{type}:
    get:
      summary: Entities by attr_0:qualifiedName, attr_1:qualifiedName and so on
      parameters:
        - $ref: "#/components/parameters/pathType"
        - $ref: "#/components/parameters/minExtInfo"
        - $ref: "#/components/parameters/ignoreRelationships"
        - $ref: "#/components/parameters/estate"
      responses:
        "200": {description: As Atlas spells it.}
        default: {$ref: "#/components/responses/AtlasError"}
  /api/atlas/v2/types/typedefs:
    get:
      summary: Type definitions, with Atlas's filters
      responses:
        "200": {description: As Atlas spells it.}
        default: {$ref: "#/components/responses/AtlasError"}
  /api/atlas/v2/types/typedefs/headers:
    get:
      summary: Their headers
      responses:
        "200": {description: As Atlas spells it.}
        default: {$ref: "#/components/responses/AtlasError"}
  /api/atlas/v2/types/{kind}/name/{key}:
    get:
      summary: One definition by name
      parameters:
        - $ref: "#/components/parameters/kind"
        - $ref: "#/components/parameters/key"
      responses:
        "200": {description: As Atlas spells it.}
        default: {$ref: "#/components/responses/AtlasError"}
  /api/atlas/v2/types/{kind}/guid/{key}:
    get:
      summary: One definition by guid
      parameters:
        - $ref: "#/components/parameters/kind"
        - $ref: "#/components/parameters/key"
      responses:
        "200": {description: As Atlas spells it.}
        default: {$ref: "#/components/responses/AtlasError"}
components:
  securitySchemes:
    bearer: {type: http, scheme: bearer}
    basic: {type: http, scheme: basic, description: The password is the token.}
  parameters:
    id: {name: id, in: path, required: true, schema: {type: string}}
    pathGuid: {name: guid, in: path, required: true, schema: {type: string}}
    pathType: {name: type, in: path, required: true, schema: {type: string}}
    kind: {name: kind, in: path, required: true, schema: {type: string}}
    key: {name: key, in: path, required: true, schema: {type: string}}
    estate: {name: estate, in: query, schema: {type: array, items: {type: string}}, description: All of them by default.}
    guid: {name: guid, in: query, schema: {type: string}}
    type: {name: type, in: query, schema: {type: string}, description: Subtypes count too.}
    name: {name: name, in: query, schema: {type: string}, description: The qualified name.}
    prefix: {name: prefix, in: query, schema: {type: string}}
    attribute: {name: "attr:qualifiedName", in: query, schema: {type: string}}
    reason: {name: reason, in: query, schema: {type: string}}
    limit: {name: limit, in: query, schema: {type: integer, default: 50, minimum: 1, maximum: 1000}}
    cursor: {name: cursor, in: query, schema: {type: string}}
    cascade: {name: cascade, in: query, schema: {type: boolean, default: true}, description: False follows ownership alone.}
    plan: {name: plan, in: query, schema: {type: string}, description: The fingerprint of a plan that was shown. It saves planning again.}
    parent: {name: parent, in: query, schema: {type: string}, description: The guid whose children to show. By default the roots.}
    childType: {name: childType, in: query, schema: {type: string}, description: Only this group of them.}
    offset: {name: offset, in: query, schema: {type: integer, default: 0, minimum: 0}, description: How many to pass over in each of those groups.}
    treeLimit: {name: limit, in: query, schema: {type: integer, default: 5, minimum: 1, maximum: 10000}, description: How many to show in a group.}
    depth: {name: depth, in: query, schema: {type: integer, default: 12, minimum: 1, maximum: 30}, description: Levels to open. At most 300 entities are shown below the first.}
    flat: {name: flat, in: query, schema: {type: boolean, default: false}, description: List the entities by offset and limit instead.}
    wait: {name: wait, in: query, schema: {type: integer, default: 20, minimum: 0, maximum: 60}, description: Seconds to wait for the outcome.}
    dryRun: {name: dryRun, in: query, schema: {type: boolean, default: false}}
    since: {name: since, in: query, schema: {type: string}}
    sent: {name: sent, in: query, schema: {type: integer}}
    minExtInfo: {name: minExtInfo, in: query, schema: {type: boolean, default: false}}
    ignoreRelationships: {name: ignoreRelationships, in: query, schema: {type: boolean, default: false}}
  responses:
    Done:
      description: Done. A refused command is status 409.
      content: {application/json: {schema: {$ref: "#/components/schemas/Command"}}}
    Pending:
      description: Not done yet. Ask again at `url`.
      content: {application/json: {schema: {$ref: "#/components/schemas/Command"}}}
    Error:
      description: 400 bad request, 401 no token, 403 not allowed, 404 not found, 409 refused or ambiguous, 503 an estate cannot answer.
      content: {application/json: {schema: {$ref: "#/components/schemas/Error"}}}
    AtlasError:
      description: An error as Atlas spells it.
      content: {application/json: {schema: {$ref: "#/components/schemas/AtlasError"}}}
  schemas:
    Entity:
      type: object
      properties:
        estate: {type: string}
        guid: {type: string}
        typeName: {type: string}
        name: {type: string}
        incomplete: {type: boolean}
    Hop:
      type: object
      properties:
        guid: {type: string}
        typeName: {type: string}
        name: {type: string}
        rule: {type: string}
        via: {type: string}
        from: {type: string}
    Outline:
      type: object
      properties:
        size: {type: integer}
        counts: {type: object, additionalProperties: {type: integer}}
        groups: {type: array, items: {$ref: "#/components/schemas/Group"}}
        entities: {type: array, items: {$ref: "#/components/schemas/Hop"}}
    Group:
      type: object
      properties:
        typeName: {type: string}
        count: {type: integer}
        size: {type: integer}
        branches: {type: array, items: {$ref: "#/components/schemas/Branch"}}
    Branch:
      type: object
      properties:
        entity: {$ref: "#/components/schemas/Hop"}
        size: {type: integer}
        groups: {type: array, items: {$ref: "#/components/schemas/Group"}}
    Plan:
      type: object
      properties:
        root: {$ref: "#/components/schemas/Entity"}
        mode: {enum: [SOFT, HARD]}
        fingerprint: {type: string}
        complete: {type: boolean}
        exact: {type: boolean}
        tree: {$ref: "#/components/schemas/Outline"}
    Source:
      type: object
      properties:
        topic: {type: string}
        partition: {type: integer}
        offset: {type: integer}
    Root:
      type: object
      properties:
        guid: {type: string}
        typeName: {type: string}
        qualifiedName: {type: string}
    Cascade:
      type: object
      properties:
        estate: {type: string}
        id: {type: string}
        state: {enum: [HELD, RELEASING, DISCARDED, DELETED, RESTORING, PARTLY_RESTORED, RESTORED, PURGING, PURGED]}
        mode: {enum: [SOFT, HARD]}
        cascade: {type: boolean}
        time: {type: integer}
        user: {type: string}
        source: {$ref: "#/components/schemas/Source"}
        root: {$ref: "#/components/schemas/Root"}
        size: {type: integer}
        replacedBy: {type: string}
    History:
      type: object
      properties:
        live: {type: array, items: {$ref: "#/components/schemas/Entity"}}
        deletes: {type: array, items: {$ref: "#/components/schemas/Incarnation"}}
        more: {type: boolean}
    Incarnation:
      type: object
      properties:
        cascade: {$ref: "#/components/schemas/Cascade"}
        path: {type: array, items: {$ref: "#/components/schemas/Hop"}}
    Command:
      type: object
      properties:
        done: {type: boolean}
        counts: {type: object, additionalProperties: {type: integer}}
        notes: {type: array, items: {type: string}}
        cascade: {type: string}
        url: {type: string}
    DeadLetter:
      type: object
      properties:
        id: {type: string}
        time: {type: integer}
        estate: {type: string}
        reason: {type: string}
        detail: {type: string}
        stackTrace: {type: string, description: "Set if the cause was a bug. A list leaves it out."}
        source: {$ref: "#/components/schemas/Source"}
        retried: {type: boolean}
        bytes: {type: integer}
        value: {type: string}
    Status:
      type: object
      properties:
        time: {type: integer}
        user: {type: string}
        admin: {type: boolean}
        rules: {type: string}
        estates: {type: array, items: {$ref: "#/components/schemas/EstateStatus"}}
        instances: {type: array, items: {$ref: "#/components/schemas/Load"}}
    EstateStatus:
      type: object
      properties:
        name: {type: string}
        owner: {type: string}
        held: {type: integer}
        alerts: {type: array, items: {type: string}}
        error: {type: string}
    Load:
      type: object
      properties:
        address: {type: string}
        messages: {type: integer}
        events: {type: integer}
        deletes: {type: integer}
        deadLetters: {type: integer}
        lag: {type: integer}
    Delete:
      type: object
      properties:
        guid: {type: string}
        type: {type: string}
        name: {type: string}
        cascade: {type: boolean}
        mode: {enum: [SOFT, HARD]}
        plan: {type: string}
    RestoreUnder:
      type: object
      properties:
        type: {type: string}
        name: {type: string}
        since: {type: integer}
    Purge:
      type: object
      properties:
        before: {type: integer}
    Republish:
      type: object
      properties:
        deletedSince: {type: integer}
    Links:
      description: From a Trino catalog to the namespace of its Hive sources.
      type: object
      additionalProperties: {type: string}
    Backfill:
      type: object
      required: [messages]
      properties:
        messages: {type: array, items: {type: string}, description: Creates with their envelopes.}
        keepGuids: {type: boolean}
        links: {$ref: "#/components/schemas/Links"}
    Prune:
      type: object
      required: [names, time]
      properties:
        names: {type: array, items: {type: object, properties: {type: {type: string}, name: {type: string}}}}
        time: {type: integer}
        links: {$ref: "#/components/schemas/Links"}
    Batch:
      type: object
      properties:
        changed: {type: array, items: {type: integer}, description: Places in the request's list.}
        notes: {type: array, items: {type: string}}
        refusals: {type: array, items: {type: string}}
        unlisted:
          type: array
          description: The Trino tables that keep columns which their messages leave out.
          items:
            type: object
            properties:
              table: {type: string}
              known: {type: integer, description: How many columns the graph has for the table.}
              columns: {type: array, items: {type: string}}
        live: {type: array, items: {type: integer}, description: Places of the names to prune that are live.}
    MakeUp:
      type: object
      required: [namespace, namespaces, losses]
      properties:
        namespace: {type: string}
        namespaces: {type: array, items: {type: string}, description: All the Hive namespaces of the estate.}
        losses: {type: string, description: Their fingerprint from before the read.}
    Scope:
      type: object
      required: [typeName, prefix, suffix]
      properties:
        typeName: {type: string}
        prefix: {type: string}
        suffix: {type: string}
    Cover:
      type: object
      required: [complete, unread, links]
      properties:
        complete: {type: array, items: {$ref: "#/components/schemas/Scope"}}
        unread: {type: array, items: {$ref: "#/components/schemas/Scope"}}
        links: {$ref: "#/components/schemas/Links"}
    Documents:
      type: object
      required: [documents]
      properties:
        documents:
          type: array
          items:
            type: object
            required: [id, typeName, qualifiedName]
            properties:
              id: {type: string}
              typeName: {type: string}
              qualifiedName: {type: string}
    Reconcile:
      type: object
      properties:
        verdicts: {type: array, items: {enum: [LIVE, STALE, UNKNOWN]}}
    Retry:
      type: object
      properties:
        ids: {type: array, items: {type: string}}
        all: {type: boolean}
        reason: {type: string}
    Error:
      type: object
      properties:
        error: {type: string}
    AtlasError:
      type: object
      properties:
        errorCode: {type: string}
        errorMessage: {type: string}
