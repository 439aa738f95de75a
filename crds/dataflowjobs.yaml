# Generated from the Java types by: mvn test -Dupdate
apiVersion: "apiextensions.k8s.io/v1"
kind: "CustomResourceDefinition"
metadata:
  name: "dataflowjobs.dataflow.dev"
spec:
  group: "dataflow.dev"
  names:
    kind: "DataflowJob"
    plural: "dataflowjobs"
    shortNames:
    - "dfj"
    singular: "dataflowjob"
  scope: "Namespaced"
  versions:
  - additionalPrinterColumns:
    - jsonPath: ".status.phase"
      name: "Phase"
      priority: 0
      type: "string"
    - jsonPath: ".status.progress.stages"
      name: "Stages"
      priority: 0
      type: "string"
    - jsonPath: ".status.progress.tasks"
      name: "Tasks"
      priority: 0
      type: "string"
    - jsonPath: ".status.progress.duration"
      name: "Duration"
      priority: 0
      type: "string"
    - jsonPath: ".metadata.creationTimestamp"
      name: "Age"
      priority: 0
      type: "date"
    - jsonPath: ".status.execution"
      name: "Execution"
      priority: 1
      type: "string"
    - jsonPath: ".status.message"
      name: "Message"
      priority: 1
      type: "string"
    name: "v1alpha1"
    schema:
      openAPIV3Schema:
        description: "A data pipeline, which runs as one pod for each task."
        properties:
          spec:
            description: "What the job computes, and how its pods are made."
            properties:
              activeDeadlineSeconds:
                description: "How long a run may take, counted from its start or its\
                  \ last resumption. Unset: for ever."
                maximum: 2.147483647E9
                minimum: 1.0
                type: "integer"
              chaining:
                description: "Whether steps that need no exchange between them run\
                  \ in one task. Unset: true."
                type: "boolean"
              checkpoint:
                description: "How often a stream saves its state and publishes its\
                  \ rows, and where."
                properties:
                  interval:
                    description: "The time between checkpoints, such as 1s or 5m.\
                      \ Sinks publish at each. Unset: 10s."
                    pattern: "^[1-9][0-9]{0,6}(ms|s|m|h|d)$"
                    type: "string"
                  path:
                    description: "A folder that keeps the last checkpoint past the\
                      \ job's deletion. A new job with this path resumes from it.\
                      \ Unset: it is deleted with the job."
                    maxLength: 1024
                    minLength: 1
                    type: "string"
                type: "object"
              execution:
                description: "How tasks are run. Stages: a stage reads when its parents\
                  \ have finished. Pipelined: connected tasks run together, and read\
                  \ each segment as it appears. Unset: Pipelined if a source is unbounded,\
                  \ otherwise Stages."
                enum:
                - "Pipelined"
                - "Stages"
                type: "string"
              maxRunningPods:
                description: "How many of the job's pods run at once. Unset: the chart's\
                  \ value."
                maximum: 10000.0
                minimum: 1.0
                type: "integer"
              parallelism:
                description: "Tasks per stage. Unset: from the size of the data, and\
                  \ a small job whose steps set none either runs whole in its first\
                  \ pod."
                maximum: 10000.0
                minimum: 1.0
                type: "integer"
              params:
                additionalProperties:
                  type: "string"
                description: "Names to strings. $day in SQL acts as a quoted literal,\
                  \ and can never become SQL. ${day} in a path must be one name. Unset:\
                  \ none."
                type: "object"
              pipeline:
                description: "The steps. Each has one operation and reads the step\
                  \ above it, unless it has 'from'. Expressions are DuckDB SQL. Every\
                  \ step must lead to a write or a take."
                items:
                  properties:
                    aggregate:
                      description: "A select list of aggregates. The keys of the keyBy\
                        \ above come first in the output; with no keyBy, there is\
                        \ one row."
                      maxLength: 65536
                      minLength: 1
                      type: "string"
                    assert:
                      description: "A predicate that must be true for every row. Otherwise\
                        \ the job fails, and shows the row."
                      maxLength: 65536
                      minLength: 1
                      type: "string"
                    cache:
                      description: "For how long, such as 30m or 7d, other runs and\
                        \ jobs on this volume reuse the step's rows while its inputs\
                        \ are unchanged. Unset: they compute them anew."
                      pattern: "^[1-9][0-9]{0,6}(ms|s|m|h|d)$"
                      type: "string"
                    chain:
                      description: "false starts a new stage at this step. Unset:\
                        \ the job's 'chaining'."
                      type: "boolean"
                    distinct:
                      description: "Drops duplicates: whole rows, or after a keyBy\
                        \ all but one row of each key."
                      properties:
                        firstBy:
                          description: "An ORDER BY list; the first row of each key\
                            \ is kept. Unset: the first after a sort, or else any."
                          maxLength: 65536
                          minLength: 1
                          type: "string"
                        within:
                          description: "Drops a row only if another like it has an\
                            \ eventTime less than this apart, such as 10m. A stream\
                            \ needs it. Unset: however far apart."
                          pattern: "^[1-9][0-9]{0,6}(ms|s|m|h|d)$"
                          type: "string"
                      type: "object"
                    extend:
                      description: "A select list of columns to add or replace; the\
                        \ others are kept."
                      maxLength: 65536
                      minLength: 1
                      type: "string"
                    filter:
                      description: "A predicate; the rows for which it is true are\
                        \ kept."
                      maxLength: 65536
                      minLength: 1
                      type: "string"
                    flatMap:
                      description: "A select list with unnest, which gives any number\
                        \ of rows for each row."
                      maxLength: 65536
                      minLength: 1
                      type: "string"
                    from:
                      description: "The name of the step that this one reads. Unset:\
                        \ the step above."
                      maxLength: 63
                      minLength: 1
                      type: "string"
                    generate:
                      description: "Makes rows with one BIGINT column, id, counted\
                        \ from 0."
                      properties:
                        eventTime:
                          description: "An expression that gives each row's timestamp.\
                            \ The latest so far, less maxDelay, is a stream's watermark.\
                            \ Unset: it has none, and so no windows."
                          maxLength: 65536
                          minLength: 1
                          type: "string"
                        idleTimeout:
                          description: "After this long without input, the source\
                            \ no longer holds back the watermark of other sources.\
                            \ Unset: it always does."
                          pattern: "^[1-9][0-9]{0,6}(ms|s|m|h|d)$"
                          type: "string"
                        lateRows:
                          description: "The folder for a stream's rows that come after\
                            \ their window was written, as Parquet. Unset: late-rows/\
                            \ and the job's name."
                          maxLength: 1024
                          minLength: 1
                          type: "string"
                        maxDelay:
                          description: "How far a row's eventTime may be behind the\
                            \ latest so far, and still be in time. Unset: 0s."
                          pattern: "^(0|[1-9][0-9]{0,6})(ms|s|m|h|d)$"
                          type: "string"
                        rows:
                          description: "The number of rows. Unset: there is no end\
                            \ to them."
                          maximum: 1.0E15
                          minimum: 0.0
                          type: "integer"
                        rowsPerSecond:
                          description: "Makes a stream, which gives rows at this rate.\
                            \ Unset: all at once."
                          maximum: 1.0E9
                          minimum: 1.0
                          type: "integer"
                      type: "object"
                      x-kubernetes-validations:
                      - message: "generate needs rows or rowsPerSecond"
                        rule: "has(self.rows) || has(self.rowsPerSecond)"
                    join:
                      description: "Joins the step's input with another step. A column\
                        \ name that would come out twice is an error."
                      properties:
                        condition:
                          description: "A predicate, which may qualify a column with\
                            \ its step's name."
                          maxLength: 65536
                          minLength: 1
                          type: "string"
                        strategy:
                          description: "broadcast gives every task all of the right\
                            \ side; shuffle partitions both sides by the condition's\
                            \ equalities. Unset: auto, which broadcasts a small side."
                          enum:
                          - "auto"
                          - "broadcast"
                          - "shuffle"
                          type: "string"
                        type:
                          description: "Which rows without a match are kept. semi\
                            \ and anti give only the left side. Unset: inner."
                          enum:
                          - "anti"
                          - "cross"
                          - "full"
                          - "inner"
                          - "left"
                          - "right"
                          - "semi"
                          type: "string"
                        using:
                          description: "Columns that both sides have and that must\
                            \ be equal, separated by commas. Each comes out once."
                          maxLength: 65536
                          minLength: 1
                          type: "string"
                        with:
                          description: "The name of the step that is the right side.\
                            \ The left is the step's input."
                          maxLength: 63
                          minLength: 1
                          type: "string"
                      required:
                      - "with"
                      type: "object"
                      x-kubernetes-validations:
                      - message: "a join has either a condition or using; a cross\
                          \ join has neither"
                        rule: "[has(self.condition), has(self.using), has(self.type)\
                          \ && self.type == 'cross'].exists_one(set, set)"
                    keyBy:
                      description: "A list of expressions: the groups of the aggregate,\
                        \ window or distinct right after this step. Before any other\
                        \ step, it only brings rows with equal keys to the same task."
                      maxLength: 65536
                      minLength: 1
                      type: "string"
                    limit:
                      description: "Keeps this many rows: the first, after a sort."
                      minimum: 0.0
                      type: "integer"
                    map:
                      description: "A select list that gives the output's columns,\
                        \ such as 'id, price * 2 AS twice'."
                      maxLength: 65536
                      minLength: 1
                      type: "string"
                    name:
                      description: "The name by which other steps and messages refer\
                        \ to this one: letters, digits, _ and -. Unset: the operation\
                        \ and the step's position, such as filter-2."
                      maxLength: 63
                      pattern: "^[A-Za-z_][A-Za-z0-9_-]*$"
                      type: "string"
                    parallelism:
                      description: "The number of tasks that run this step. On union,\
                        \ keyBy and rebalance, it is passed on to the next step. Unset:\
                        \ the job's."
                      maximum: 10000.0
                      minimum: 1.0
                      type: "integer"
                    read:
                      description: "Reads files."
                      properties:
                        allowEmpty:
                          description: "Whether a path that matches no file gives\
                            \ no rows; needs schema. Unset: it fails the job."
                          type: "boolean"
                        badRows:
                          description: "CSV, JSON lines and text: where rows that\
                            \ cannot be read are set aside. Unset: the first fails\
                            \ the job."
                          properties:
                            max:
                              description: "The most rows that a run may set aside;\
                                \ one more fails the job."
                              maximum: 1.0E9
                              minimum: 0.0
                              type: "integer"
                            path:
                              description: "A folder, to which each run adds CSV files\
                                \ of file, line, reason and text."
                              maxLength: 1024
                              minLength: 1
                              type: "string"
                          required:
                          - "max"
                          - "path"
                          type: "object"
                        dateFormat:
                          description: "CSV: how dates or timestamps are written,\
                            \ such as %d/%m/%Y. Unset: ISO 8601, or a common spelling\
                            \ that has only one meaning."
                          maxLength: 64
                          minLength: 2
                          type: "string"
                        decimalSeparator:
                          description: "CSV: a point or a comma. Unset: a point, or\
                            \ a comma in a column where it has only that meaning."
                          maxLength: 1
                          minLength: 1
                          type: "string"
                        delimiter:
                          description: "CSV: what separates fields. Unset: a tab in\
                            \ .tsv files, otherwise the one of comma, semicolon, tab\
                            \ and | that each file's first rows agree on."
                          maxLength: 4
                          minLength: 1
                          type: "string"
                        encoding:
                          description: "CSV, JSON and text: the character set, such\
                            \ as windows-1252 or UTF-16. Unset: UTF-8."
                          maxLength: 40
                          minLength: 1
                          type: "string"
                        escape:
                          description: "CSV: the character before a quote, or before\
                            \ itself, inside a quoted field, such as the backslash\
                            \ that Spark writes. Unset: a quote is doubled."
                          maxLength: 1
                          minLength: 1
                          type: "string"
                        eventTime:
                          description: "An expression that gives each row's timestamp.\
                            \ The latest so far, less maxDelay, is a stream's watermark.\
                            \ Unset: it has none, and so no windows."
                          maxLength: 65536
                          minLength: 1
                          type: "string"
                        format:
                          description: "The files' format. Unset: from their extension."
                          enum:
                          - "csv"
                          - "json"
                          - "parquet"
                          - "text"
                          type: "string"
                        header:
                          description: "CSV: whether the first row names the columns.\
                            \ Unset: it does, and one that looks like data fails the\
                            \ job."
                          type: "boolean"
                        idleTimeout:
                          description: "After this long without input, the source\
                            \ no longer holds back the watermark of other sources.\
                            \ Unset: it always does."
                          pattern: "^[1-9][0-9]{0,6}(ms|s|m|h|d)$"
                          type: "string"
                        lateRows:
                          description: "The folder for a stream's rows that come after\
                            \ their window was written, as Parquet. Unset: late-rows/\
                            \ and the job's name."
                          maxLength: 1024
                          minLength: 1
                          type: "string"
                        maxDelay:
                          description: "How far a row's eventTime may be behind the\
                            \ latest so far, and still be in time. Unset: 0s."
                          pattern: "^(0|[1-9][0-9]{0,6})(ms|s|m|h|d)$"
                          type: "string"
                        nullValue:
                          description: "CSV: a text that means NULL where it is not\
                            \ quoted, such as NA. Unset: only an empty field does."
                          maxLength: 64
                          type: "string"
                        path:
                          description: "A file, a folder (read recursively) or a glob.\
                            \ A relative path starts at the root of the shared volume;\
                            \ an absolute one is in one of runner.volumeMounts. Names\
                            \ that start with . or _ are skipped."
                          maxLength: 1024
                          minLength: 1
                          type: "string"
                        quote:
                          description: "CSV: the character around a field; empty for\
                            \ none. Unset: \"."
                          maxLength: 1
                          type: "string"
                        schema:
                          description: "Column types, such as \"id BIGINT, name VARCHAR\"\
                            . Other columns are kept. A value that does not fit its\
                            \ type fails the job. Unset: types are inferred from all\
                            \ rows."
                          maxLength: 65536
                          minLength: 1
                          type: "string"
                        skipLines:
                          description: "CSV: the number of lines above the header\
                            \ in each file. Unset: none, or a title that an empty\
                            \ line sets apart from the table."
                          maximum: 10000.0
                          minimum: 0.0
                          type: "integer"
                        thousandsSeparator:
                          description: "CSV: what stands between groups of three digits.\
                            \ Unset: none, or a point or comma in a column where it\
                            \ has only that meaning."
                          maxLength: 1
                          minLength: 1
                          type: "string"
                        totalsRow:
                          description: "CSV: whether each file's last row holds totals,\
                            \ and is left out. Unset: it is data, and one that looks\
                            \ like totals cannot be read."
                          type: "boolean"
                        unitsRow:
                          description: "CSV: whether the row under the header holds\
                            \ units, and is left out. Unset: it is data, and one that\
                            \ looks like units fails the job."
                          type: "boolean"
                        watch:
                          description: "Makes a stream, which looks for new files\
                            \ this often, such as 1s. Unset: the files are listed\
                            \ once."
                          pattern: "^[1-9][0-9]{0,6}(ms|s|m|h|d)$"
                          type: "string"
                      required:
                      - "path"
                      type: "object"
                    rebalance:
                      description: "Spreads the rows evenly over the next step's tasks.\
                        \ Its value is {}."
                      type: "object"
                    resources:
                      description: "The resources of the pods that run this step.\
                        \ Unset: runner.resources."
                      properties:
                        limits:
                          additionalProperties:
                            pattern: "^[0-9]+(\\.[0-9]+)?([KMGTPE]i|[mkMGTPE])?$"
                            x-kubernetes-int-or-string: true
                          description: "What the pod may use at most, such as memory:\
                            \ 4Gi. DuckDB sizes its memory and threads by these, and\
                            \ spills to local disk beyond them. Unset: all of the\
                            \ node."
                          type: "object"
                        requests:
                          additionalProperties:
                            pattern: "^[0-9]+(\\.[0-9]+)?([KMGTPE]i|[mkMGTPE])?$"
                            x-kubernetes-int-or-string: true
                          description: "What the pod is guaranteed, such as cpu: 500m.\
                            \ Unset: the limits."
                          type: "object"
                      type: "object"
                    sort:
                      description: "An ORDER BY list, over all rows. The order is\
                        \ kept by map, extend, flatMap, filter, limit and take, and\
                        \ across the files of write in name order."
                      maxLength: 65536
                      minLength: 1
                      type: "string"
                    sql:
                      description: "One SELECT. Its tables are the names of steps;\
                        \ the step above is also 'input'."
                      maxLength: 65536
                      minLength: 1
                      type: "string"
                    take:
                      description: "Shows this many rows, up to 100, in status.results\
                        \ or the CLI's output."
                      maximum: 100.0
                      minimum: 0.0
                      type: "integer"
                    union:
                      description: "The names of steps whose rows are put together.\
                        \ Their columns are matched by name and must agree."
                      items:
                        type: "string"
                      maxItems: 200
                      minItems: 1
                      type: "array"
                    window:
                      description: "Groups the aggregate right after it by time too,\
                        \ and adds window_start and window_end after the keys."
                      properties:
                        gap:
                          description: "Makes sessions, each of which ends this long\
                            \ after its last row."
                          pattern: "^[1-9][0-9]{0,6}(ms|s|m|h|d)$"
                          type: "string"
                        size:
                          description: "The length of each window, such as 500ms,\
                            \ 10s, 5m, 1h or 7d. Windows are aligned to the epoch."
                          pattern: "^[1-9][0-9]{0,6}(ms|s|m|h|d)$"
                          type: "string"
                        slide:
                          description: "The time between the starts of windows. Unset:\
                            \ the size."
                          pattern: "^[1-9][0-9]{0,6}(ms|s|m|h|d)$"
                          type: "string"
                        time:
                          description: "An expression that gives each row's timestamp\
                            \ or date."
                          maxLength: 65536
                          minLength: 1
                          type: "string"
                      required:
                      - "time"
                      type: "object"
                      x-kubernetes-validations:
                      - message: "a window has either a size, and perhaps a slide,\
                          \ or a gap"
                        rule: "has(self.size) != has(self.gap) && !(has(self.gap)\
                          \ && has(self.slide))"
                    write:
                      description: "Writes a folder of part files, which appears whole\
                        \ or not at all."
                      properties:
                        allowEmpty:
                          description: "Whether overwrite may replace data with no\
                            \ rows. Unset: false."
                          type: "boolean"
                        compression:
                          description: "How files are compressed; snappy is for parquet\
                            \ only. Unset: snappy for parquet, otherwise none."
                          enum:
                          - "gzip"
                          - "none"
                          - "snappy"
                          - "zstd"
                          type: "string"
                        format:
                          description: "The files' format: csv has a header, json\
                            \ one object a line, text one column. Unset: parquet."
                          enum:
                          - "csv"
                          - "json"
                          - "parquet"
                          - "text"
                          type: "string"
                        mode:
                          description: "What to do when the folder holds data: create\
                            \ fails before any work, append adds files, overwritePartitions\
                            \ replaces the partitionBy folders that got rows, and\
                            \ overwrite replaces the folder. Unset: create."
                          enum:
                          - "append"
                          - "create"
                          - "overwrite"
                          - "overwritePartitions"
                          type: "string"
                        partitionBy:
                          description: "Columns, separated by commas, that become\
                            \ key=value folders. Unset: none."
                          maxLength: 1024
                          minLength: 1
                          type: "string"
                        path:
                          description: "The folder to write. A relative path starts\
                            \ at the root of the shared volume; an absolute one is\
                            \ in one of runner.volumeMounts."
                          maxLength: 1024
                          minLength: 1
                          type: "string"
                      required:
                      - "path"
                      type: "object"
                  type: "object"
                  x-kubernetes-validations:
                  - message: "a step has exactly one operation: read, generate, map,\
                      \ extend, flatMap, filter, assert, union, keyBy, rebalance,\
                      \ window, aggregate, distinct, join, sort, limit, sql, write\
                      \ or take"
                    rule: "[has(self.read), has(self.generate), has(self.map), has(self.extend),\
                      \ has(self.flatMap), has(self.filter), has(self.union), has(self.keyBy),\
                      \ has(self.rebalance), has(self.aggregate), has(self.assert),\
                      \ has(self.window), has(self.distinct), has(self.join), has(self.sql),\
                      \ has(self.sort), has(self.limit), has(self.write), has(self.take)].exists_one(set,\
                      \ set)"
                  - message: "read, generate and union take no 'from'"
                    rule: "!has(self.from) || !(has(self.read) || has(self.generate)\
                      \ || has(self.union))"
                maxItems: 200
                minItems: 1
                type: "array"
              retry:
                description: "How often a failing task is tried."
                properties:
                  maxAttempts:
                    description: "Attempts per task. Lost pods have a larger budget\
                      \ of their own; wrong SQL or data is never retried. Unset: 4."
                    maximum: 100.0
                    minimum: 1.0
                    type: "integer"
                  maxMemory:
                    description: "A task that runs out of memory is tried again with\
                      \ twice as much, up to this. Unset: 8 times its limit."
                    pattern: "^[0-9]+(\\.[0-9]+)?([KMGTPE]i|[mkMGTPE])?$"
                    x-kubernetes-int-or-string: true
                type: "object"
              runner:
                description: "Settings of the job's pods. Each field that is set replaces\
                  \ the chart's value."
                properties:
                  affinity:
                    description: "The pods' affinity, exactly as in a Pod. Unset:\
                      \ the chart's."
                    properties:
                      nodeAffinity:
                        properties:
                          preferredDuringSchedulingIgnoredDuringExecution:
                            items:
                              properties:
                                preference:
                                  properties:
                                    matchExpressions:
                                      items:
                                        properties:
                                          key:
                                            type: "string"
                                          operator:
                                            type: "string"
                                          values:
                                            items:
                                              type: "string"
                                            type: "array"
                                        type: "object"
                                      type: "array"
                                    matchFields:
                                      items:
                                        properties:
                                          key:
                                            type: "string"
                                          operator:
                                            type: "string"
                                          values:
                                            items:
                                              type: "string"
                                            type: "array"
                                        type: "object"
                                      type: "array"
                                  type: "object"
                                weight:
                                  type: "integer"
                              type: "object"
                            type: "array"
                          requiredDuringSchedulingIgnoredDuringExecution:
                            properties:
                              nodeSelectorTerms:
                                items:
                                  properties:
                                    matchExpressions:
                                      items:
                                        properties:
                                          key:
                                            type: "string"
                                          operator:
                                            type: "string"
                                          values:
                                            items:
                                              type: "string"
                                            type: "array"
                                        type: "object"
                                      type: "array"
                                    matchFields:
                                      items:
                                        properties:
                                          key:
                                            type: "string"
                                          operator:
                                            type: "string"
                                          values:
                                            items:
                                              type: "string"
                                            type: "array"
                                        type: "object"
                                      type: "array"
                                  type: "object"
                                type: "array"
                            type: "object"
                        type: "object"
                      podAffinity:
                        properties:
                          preferredDuringSchedulingIgnoredDuringExecution:
                            items:
                              properties:
                                podAffinityTerm:
                                  properties:
                                    labelSelector:
                                      properties:
                                        matchExpressions:
                                          items:
                                            properties:
                                              key:
                                                type: "string"
                                              operator:
                                                type: "string"
                                              values:
                                                items:
                                                  type: "string"
                                                type: "array"
                                            type: "object"
                                          type: "array"
                                        matchLabels:
                                          additionalProperties:
                                            type: "string"
                                          type: "object"
                                      type: "object"
                                    matchLabelKeys:
                                      items:
                                        type: "string"
                                      type: "array"
                                    mismatchLabelKeys:
                                      items:
                                        type: "string"
                                      type: "array"
                                    namespaceSelector:
                                      properties:
                                        matchExpressions:
                                          items:
                                            properties:
                                              key:
                                                type: "string"
                                              operator:
                                                type: "string"
                                              values:
                                                items:
                                                  type: "string"
                                                type: "array"
                                            type: "object"
                                          type: "array"
                                        matchLabels:
                                          additionalProperties:
                                            type: "string"
                                          type: "object"
                                      type: "object"
                                    namespaces:
                                      items:
                                        type: "string"
                                      type: "array"
                                    topologyKey:
                                      type: "string"
                                  type: "object"
                                weight:
                                  type: "integer"
                              type: "object"
                            type: "array"
                          requiredDuringSchedulingIgnoredDuringExecution:
                            items:
                              properties:
                                labelSelector:
                                  properties:
                                    matchExpressions:
                                      items:
                                        properties:
                                          key:
                                            type: "string"
                                          operator:
                                            type: "string"
                                          values:
                                            items:
                                              type: "string"
                                            type: "array"
                                        type: "object"
                                      type: "array"
                                    matchLabels:
                                      additionalProperties:
                                        type: "string"
                                      type: "object"
                                  type: "object"
                                matchLabelKeys:
                                  items:
                                    type: "string"
                                  type: "array"
                                mismatchLabelKeys:
                                  items:
                                    type: "string"
                                  type: "array"
                                namespaceSelector:
                                  properties:
                                    matchExpressions:
                                      items:
                                        properties:
                                          key:
                                            type: "string"
                                          operator:
                                            type: "string"
                                          values:
                                            items:
                                              type: "string"
                                            type: "array"
                                        type: "object"
                                      type: "array"
                                    matchLabels:
                                      additionalProperties:
                                        type: "string"
                                      type: "object"
                                  type: "object"
                                namespaces:
                                  items:
                                    type: "string"
                                  type: "array"
                                topologyKey:
                                  type: "string"
                              type: "object"
                            type: "array"
                        type: "object"
                      podAntiAffinity:
                        properties:
                          preferredDuringSchedulingIgnoredDuringExecution:
                            items:
                              properties:
                                podAffinityTerm:
                                  properties:
                                    labelSelector:
                                      properties:
                                        matchExpressions:
                                          items:
                                            properties:
                                              key:
                                                type: "string"
                                              operator:
                                                type: "string"
                                              values:
                                                items:
                                                  type: "string"
                                                type: "array"
                                            type: "object"
                                          type: "array"
                                        matchLabels:
                                          additionalProperties:
                                            type: "string"
                                          type: "object"
                                      type: "object"
                                    matchLabelKeys:
                                      items:
                                        type: "string"
                                      type: "array"
                                    mismatchLabelKeys:
                                      items:
                                        type: "string"
                                      type: "array"
                                    namespaceSelector:
                                      properties:
                                        matchExpressions:
                                          items:
                                            properties:
                                              key:
                                                type: "string"
                                              operator:
                                                type: "string"
                                              values:
                                                items:
                                                  type: "string"
                                                type: "array"
                                            type: "object"
                                          type: "array"
                                        matchLabels:
                                          additionalProperties:
                                            type: "string"
                                          type: "object"
                                      type: "object"
                                    namespaces:
                                      items:
                                        type: "string"
                                      type: "array"
                                    topologyKey:
                                      type: "string"
                                  type: "object"
                                weight:
                                  type: "integer"
                              type: "object"
                            type: "array"
                          requiredDuringSchedulingIgnoredDuringExecution:
                            items:
                              properties:
                                labelSelector:
                                  properties:
                                    matchExpressions:
                                      items:
                                        properties:
                                          key:
                                            type: "string"
                                          operator:
                                            type: "string"
                                          values:
                                            items:
                                              type: "string"
                                            type: "array"
                                        type: "object"
                                      type: "array"
                                    matchLabels:
                                      additionalProperties:
                                        type: "string"
                                      type: "object"
                                  type: "object"
                                matchLabelKeys:
                                  items:
                                    type: "string"
                                  type: "array"
                                mismatchLabelKeys:
                                  items:
                                    type: "string"
                                  type: "array"
                                namespaceSelector:
                                  properties:
                                    matchExpressions:
                                      items:
                                        properties:
                                          key:
                                            type: "string"
                                          operator:
                                            type: "string"
                                          values:
                                            items:
                                              type: "string"
                                            type: "array"
                                        type: "object"
                                      type: "array"
                                    matchLabels:
                                      additionalProperties:
                                        type: "string"
                                      type: "object"
                                  type: "object"
                                namespaces:
                                  items:
                                    type: "string"
                                  type: "array"
                                topologyKey:
                                  type: "string"
                              type: "object"
                            type: "array"
                        type: "object"
                    type: "object"
                  annotations:
                    additionalProperties:
                      type: "string"
                    description: "More annotations for the pods. Unset: the chart's."
                    type: "object"
                  env:
                    description: "Environment variables of the runner. Unset: the\
                      \ chart's."
                    items:
                      properties:
                        name:
                          description: "The variable's name."
                          type: "string"
                        value:
                          description: "Its value. Unset: from valueFrom, or else\
                            \ empty."
                          type: "string"
                        valueFrom:
                          description: "Where its value comes from. Unset: value."
                          properties:
                            configMapKeyRef:
                              description: "A key of a ConfigMap."
                              properties:
                                key:
                                  description: "The key whose value is taken."
                                  type: "string"
                                name:
                                  description: "The object's name, in the job's namespace."
                                  type: "string"
                                optional:
                                  description: "Whether the object or the key may\
                                    \ be missing. Unset: false."
                                  type: "boolean"
                              required:
                              - "key"
                              - "name"
                              type: "object"
                            secretKeyRef:
                              description: "A key of a Secret."
                              properties:
                                key:
                                  description: "The key whose value is taken."
                                  type: "string"
                                name:
                                  description: "The object's name, in the job's namespace."
                                  type: "string"
                                optional:
                                  description: "Whether the object or the key may\
                                    \ be missing. Unset: false."
                                  type: "boolean"
                              required:
                              - "key"
                              - "name"
                              type: "object"
                          type: "object"
                      required:
                      - "name"
                      type: "object"
                    type: "array"
                  envFrom:
                    description: "ConfigMaps and Secrets whose keys become environment\
                      \ variables. Unset: the chart's."
                    items:
                      properties:
                        configMapRef:
                          description: "A ConfigMap."
                          properties:
                            name:
                              description: "Its name, in the job's namespace."
                              type: "string"
                          required:
                          - "name"
                          type: "object"
                        prefix:
                          description: "Text put before each variable's name. Unset:\
                            \ none."
                          type: "string"
                        secretRef:
                          description: "A Secret."
                          properties:
                            name:
                              description: "Its name, in the job's namespace."
                              type: "string"
                          required:
                          - "name"
                          type: "object"
                      type: "object"
                    type: "array"
                  fsGroup:
                    description: "The group that is given the volume, where its driver\
                      \ supports that. Unset: the chart's value."
                    maximum: 2.147483647E9
                    minimum: 0.0
                    type: "integer"
                  image:
                    description: "The runner's image, of the operator's version. Unset:\
                      \ the chart's."
                    maxLength: 512
                    minLength: 1
                    type: "string"
                  imagePullPolicy:
                    description: "When the image is pulled. Unset: the chart's value."
                    enum:
                    - "Always"
                    - "IfNotPresent"
                    - "Never"
                    type: "string"
                  imagePullSecrets:
                    description: "Secrets with the credentials to pull the image.\
                      \ Unset: the chart's."
                    items:
                      properties:
                        name:
                          description: "Its name, in the job's namespace."
                          type: "string"
                      required:
                      - "name"
                      type: "object"
                    type: "array"
                  labels:
                    additionalProperties:
                      type: "string"
                    description: "More labels for the pods. Unset: the chart's."
                    type: "object"
                  nodeSelector:
                    additionalProperties:
                      type: "string"
                    description: "Labels that a node must have to run the pods. Unset:\
                      \ the chart's."
                    type: "object"
                  priorityClassName:
                    description: "The pods' PriorityClass. Unset: the chart's value,\
                      \ or else the cluster's default."
                    type: "string"
                  resources:
                    description: "The resources of each pod, unless a step sets its\
                      \ own. Unset: the chart's."
                    properties:
                      limits:
                        additionalProperties:
                          pattern: "^[0-9]+(\\.[0-9]+)?([KMGTPE]i|[mkMGTPE])?$"
                          x-kubernetes-int-or-string: true
                        description: "What the pod may use at most, such as memory:\
                          \ 4Gi. DuckDB sizes its memory and threads by these, and\
                          \ spills to local disk beyond them. Unset: all of the node."
                        type: "object"
                      requests:
                        additionalProperties:
                          pattern: "^[0-9]+(\\.[0-9]+)?([KMGTPE]i|[mkMGTPE])?$"
                          x-kubernetes-int-or-string: true
                        description: "What the pod is guaranteed, such as cpu: 500m.\
                          \ Unset: the limits."
                        type: "object"
                    type: "object"
                  runAsUser:
                    description: "The user id that pods run as; never root. Unset:\
                      \ the chart's value."
                    maximum: 2.147483647E9
                    minimum: 1.0
                    type: "integer"
                  serviceAccountName:
                    description: "The service account that pods run as. Its API token\
                      \ is never mounted. Unset: the chart's value, or else the namespace's\
                      \ default account."
                    type: "string"
                  tolerations:
                    description: "Taints of nodes that the pods tolerate. Unset: the\
                      \ chart's."
                    items:
                      properties:
                        effect:
                          description: "NoSchedule, PreferNoSchedule or NoExecute.\
                            \ Unset: every effect."
                          type: "string"
                        key:
                          description: "The taint's key. Unset: every taint, with\
                            \ the operator Exists."
                          type: "string"
                        operator:
                          description: "Equal or Exists. Unset: Equal."
                          type: "string"
                        tolerationSeconds:
                          description: "How long a NoExecute taint is tolerated. Unset:\
                            \ for ever."
                          type: "integer"
                        value:
                          description: "The taint's value, for the operator Equal.\
                            \ Unset: empty."
                          type: "string"
                      type: "object"
                    type: "array"
                  volumeMounts:
                    description: "Where those volumes are mounted. Absolute paths\
                      \ in steps must lie in one. Unset: the chart's."
                    items:
                      properties:
                        mountPath:
                          description: "The folder in the container."
                          type: "string"
                        name:
                          description: "The name of one of runner.volumes."
                          type: "string"
                        readOnly:
                          description: "Whether it is mounted read-only. Unset: false."
                          type: "boolean"
                        subPath:
                          description: "The folder of the volume to mount. Unset:\
                            \ its root."
                          type: "string"
                      required:
                      - "mountPath"
                      - "name"
                      type: "object"
                    type: "array"
                  volumes:
                    description: "More volumes than the shared one. Unset: the chart's."
                    items:
                      properties:
                        configMap:
                          description: "A ConfigMap, with a file for each key."
                          properties:
                            name:
                              description: "Its name, in the job's namespace."
                              type: "string"
                          required:
                          - "name"
                          type: "object"
                        emptyDir:
                          description: "An empty folder that lasts as long as the\
                            \ pod."
                          properties:
                            sizeLimit:
                              description: "How much it may hold. Unset: what the\
                                \ node has."
                              pattern: "^[0-9]+(\\.[0-9]+)?([KMGTPE]i|[mkMGTPE])?$"
                              x-kubernetes-int-or-string: true
                          type: "object"
                        name:
                          description: "The name that volumeMounts refers to."
                          type: "string"
                        persistentVolumeClaim:
                          description: "A claim in the job's namespace."
                          properties:
                            claimName:
                              description: "The claim's name."
                              type: "string"
                            readOnly:
                              description: "Whether it is mounted read-only. Unset:\
                                \ false."
                              type: "boolean"
                          required:
                          - "claimName"
                          type: "object"
                        secret:
                          description: "A Secret, with a file for each key."
                          properties:
                            secretName:
                              description: "The Secret's name."
                              type: "string"
                          required:
                          - "secretName"
                          type: "object"
                      required:
                      - "name"
                      type: "object"
                      x-kubernetes-validations:
                      - message: "a volume has exactly one of persistentVolumeClaim,\
                          \ configMap, secret and emptyDir"
                        rule: "[has(self.persistentVolumeClaim), has(self.configMap),\
                          \ has(self.secret), has(self.emptyDir)].exists_one(set,\
                          \ set)"
                    maxItems: 64
                    type: "array"
                type: "object"
              speculation:
                description: "Whether a task that takes much longer than the others\
                  \ of its stage gets a second attempt beside it. Unset: false."
                type: "boolean"
              startTimeoutSeconds:
                description: "How long a pod may fail to start, for want of its image,\
                  \ a Secret or a claim. Waiting for quota, a queue or a free node\
                  \ does not count. Unset: 600."
                maximum: 2.147483647E9
                minimum: 1.0
                type: "integer"
              suspend:
                description: "true ends the job's pods and starts no more, until it\
                  \ is false again. Finished tasks are kept, and a stream takes a\
                  \ last checkpoint. Unset: false."
                type: "boolean"
              timeZone:
                description: "The time zone of the job's SQL, such as Europe/Oslo.\
                  \ Unset: UTC."
                maxLength: 63
                minLength: 1
                type: "string"
              ttlSecondsAfterFinished:
                description: "How long after it has succeeded or failed the job is\
                  \ deleted. Its output stays. Unset: it is kept."
                maximum: 2.147483647E9
                minimum: 0.0
                type: "integer"
              volume:
                description: "The shared volume, which holds inputs, outputs and scratch\
                  \ files. Unset: the chart's claim."
                properties:
                  claimName:
                    description: "A PersistentVolumeClaim in the job's namespace.\
                      \ With a ReadWriteOnce claim, all pods are kept on one node.\
                      \ Every job on a claim can read all of it."
                    maxLength: 253
                    minLength: 1
                    type: "string"
                required:
                - "claimName"
                type: "object"
            required:
            - "pipeline"
            type: "object"
            x-kubernetes-validations:
            - message: "volume cannot change, since the job's scratch files are on\
                \ it; delete the job and apply it again"
              rule: "(has(self.volume) ? self.volume.claimName : '') == (has(oldSelf.volume)\
                \ ? oldSelf.volume.claimName : '')"
          status:
            default:
              observedGeneration: -1
            description: "The state of the job's current run."
            properties:
              badRows:
                description: "How many unreadable rows were set aside, once the run\
                  \ has succeeded or as of a stream's last checkpoint. Unset: none."
                type: "integer"
              checkpoint:
                description: "A stream's last checkpoint. Unset: it has made none."
                properties:
                  durationMillis:
                    description: "How long it took, in milliseconds."
                    type: "integer"
                  id:
                    description: "The checkpoint's number, from 1."
                    type: "integer"
                  lateRows:
                    description: "Rows that came too late and were set aside, since\
                      \ the stream's start."
                    type: "integer"
                  restarts:
                    description: "How often this job has restarted the stream after\
                      \ a failure."
                    type: "integer"
                  rowsIn:
                    description: "Rows that the unbounded sources have given, since\
                      \ the stream's start."
                    type: "integer"
                  rowsOut:
                    description: "Rows that the write steps have published, since\
                      \ the stream's start."
                    type: "integer"
                  time:
                    description: "When it was completed."
                    type: "string"
                  watermark:
                    description: "The event time up to which windows are written.\
                      \ Unset: there is none yet."
                    type: "string"
                type: "object"
              completionTime:
                description: "When the run succeeded or failed."
                type: "string"
              conditions:
                description: "Complete, Failed and Suspended, as a Job has them; Ready,\
                  \ Reconciling and Stalled, for Flux and Helm."
                items:
                  properties:
                    lastTransitionTime:
                      description: "When it got this status."
                      type: "string"
                    message:
                      description: "The same, in words."
                      type: "string"
                    observedGeneration:
                      description: "The generation of the spec that it describes."
                      type: "integer"
                    reason:
                      description: "A stable code for why it has this status."
                      type: "string"
                    status:
                      description: "True or False."
                      type: "string"
                    type:
                      description: "Complete, Failed, Suspended, Ready, Reconciling\
                        \ or Stalled."
                      type: "string"
                  type: "object"
                type: "array"
              execution:
                description: "How the run's tasks are scheduled."
                enum:
                - "Pipelined"
                - "Stages"
                type: "string"
              fingerprint:
                description: "A digest of all that starts a new run when it changes."
                type: "string"
              message:
                description: "Why the job waits or failed, and what to do about it."
                type: "string"
              observedGeneration:
                description: "The generation of the spec that this status describes."
                type: "integer"
              phase:
                description: "Pending, Planning, Running, Suspended, Succeeded or\
                  \ Failed."
                enum:
                - "Failed"
                - "Pending"
                - "Planning"
                - "Reused"
                - "Running"
                - "Succeeded"
                - "Suspended"
                type: "string"
              progress:
                description: "The run in brief, for kubectl get."
                properties:
                  duration:
                    description: "How long the run has taken."
                    type: "string"
                  stages:
                    description: "Finished stages, of all. Unset until the job is\
                      \ planned."
                    type: "string"
                  tasks:
                    description: "Finished tasks, of all. Unset until the job is planned."
                    type: "string"
                type: "object"
              reason:
                description: "A stable code for why the job waits or failed."
                type: "string"
              results:
                description: "The rows of each take step, once the run has succeeded."
                items:
                  properties:
                    columns:
                      description: "The names of the columns."
                      items:
                        type: "string"
                      type: "array"
                    name:
                      description: "The name of the take step."
                      type: "string"
                    omittedRows:
                      description: "How many more rows were taken than fit here. Unset:\
                        \ none."
                      type: "integer"
                    rows:
                      description: "The rows, each a list of values as text. A null\
                        \ is written NULL."
                      items:
                        items:
                          type: "string"
                        type: "array"
                      type: "array"
                  type: "object"
                type: "array"
              run:
                description: "The number of the run, from 1. An edit that can change\
                  \ the result, or a new value of the annotation dataflow.dev/rerun,\
                  \ starts the next."
                type: "integer"
              stages:
                description: "The stages of the plan, without the plan and finish\
                  \ tasks."
                items:
                  properties:
                    bytesOut:
                      description: "The same in bytes."
                      type: "integer"
                    completionTime:
                      description: "When its last task was seen to finish."
                      type: "string"
                    failedAttempts:
                      description: "Attempts that failed or were lost."
                      type: "integer"
                    name:
                      description: "The stage's number, as in explain and the label\
                        \ dataflow.dev/stage."
                      type: "string"
                    phase:
                      description: "Pending, Running, Suspended, Succeeded, Failed,\
                        \ or Reused from an earlier run."
                      enum:
                      - "Failed"
                      - "Pending"
                      - "Planning"
                      - "Reused"
                      - "Running"
                      - "Succeeded"
                      - "Suspended"
                      type: "string"
                    rowsOut:
                      description: "Rows that its finished tasks wrote to exchanges\
                        \ and sinks; in a stream, its tasks since they last started."
                      type: "integer"
                    running:
                      description: "Tasks that have a pod now."
                      type: "integer"
                    startTime:
                      description: "When its first task was started."
                      type: "string"
                    steps:
                      description: "The steps that it runs."
                      items:
                        type: "string"
                      type: "array"
                    succeeded:
                      description: "Tasks whose output is committed."
                      type: "integer"
                    tasks:
                      description: "Its number of tasks. Without a set parallelism,\
                        \ this may shrink when it starts."
                      type: "integer"
                  type: "object"
                type: "array"
              startTime:
                description: "When the run started."
                type: "string"
            type: "object"
        required:
        - "spec"
        type: "object"
    served: true
    storage: true
    subresources:
      status: {}
