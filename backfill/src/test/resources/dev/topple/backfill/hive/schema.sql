-- The parts of a Hive 3 metastore that the backfill reads.
CREATE TABLE "DBS" ("DB_ID" bigint PRIMARY KEY, "NAME" varchar(128), "CTLG_NAME" varchar(256) DEFAULT 'hive',
  "DESC" text, "DB_LOCATION_URI" text, "OWNER_NAME" text, "OWNER_TYPE" text);
CREATE TABLE "DATABASE_PARAMS" ("DB_ID" bigint, "PARAM_KEY" varchar(180), "PARAM_VALUE" text);
CREATE TABLE "TBLS" ("TBL_ID" bigint PRIMARY KEY, "DB_ID" bigint, "SD_ID" bigint, "TBL_NAME" text, "OWNER" text,
  "TBL_TYPE" text, "CREATE_TIME" bigint, "LAST_ACCESS_TIME" bigint DEFAULT 0, "RETENTION" bigint DEFAULT 0,
  "VIEW_ORIGINAL_TEXT" text, "VIEW_EXPANDED_TEXT" text);
CREATE TABLE "TABLE_PARAMS" ("TBL_ID" bigint, "PARAM_KEY" varchar(256), "PARAM_VALUE" text);
CREATE TABLE "PARTITION_KEYS" ("TBL_ID" bigint, "PKEY_NAME" text, "PKEY_TYPE" text, "PKEY_COMMENT" text, "INTEGER_IDX" int);
CREATE TABLE "SDS" ("SD_ID" bigint PRIMARY KEY, "CD_ID" bigint, "SERDE_ID" bigint, "LOCATION" text, "INPUT_FORMAT" text,
  "OUTPUT_FORMAT" text, "NUM_BUCKETS" bigint DEFAULT -1,
  "IS_COMPRESSED" boolean DEFAULT false, "IS_STOREDASSUBDIRECTORIES" boolean DEFAULT false);
CREATE TABLE "SD_PARAMS" ("SD_ID" bigint, "PARAM_KEY" varchar(256), "PARAM_VALUE" text);
CREATE TABLE "SERDES" ("SERDE_ID" bigint PRIMARY KEY, "NAME" text, "SLIB" text);
CREATE TABLE "SERDE_PARAMS" ("SERDE_ID" bigint, "PARAM_KEY" varchar(256), "PARAM_VALUE" text);
CREATE TABLE "COLUMNS_V2" ("CD_ID" bigint, "COLUMN_NAME" varchar(128), "TYPE_NAME" text, "COMMENT" text, "INTEGER_IDX" int,
  PRIMARY KEY ("CD_ID", "COLUMN_NAME"));
CREATE TABLE "BUCKETING_COLS" ("SD_ID" bigint, "BUCKET_COL_NAME" text, "INTEGER_IDX" int);
CREATE TABLE "SORT_COLS" ("SD_ID" bigint, "COLUMN_NAME" text, "ORDER" int, "INTEGER_IDX" int);
