// Prints each row of a Parquet file, or each record of a WARC, as a line of JSON.
import { createReadStream } from "node:fs";
import { asyncBufferFromFile, parquetReadObjects } from "hyparquet";
import { compressors } from "hyparquet-compressors";
import { WARCParser } from "warcio";

const path = process.argv[2];
const print = (value) => console.log(JSON.stringify(value));

if (path.endsWith(".parquet")) {
  const rows = await parquetReadObjects({ file: await asyncBufferFromFile(path), compressors });
  rows.forEach(print);
} else {
  for await (const record of new WARCParser(createReadStream(path))) {
    const payload = Buffer.from(await record.readFully(true)).toString("base64");
    print({ type: record.warcType, uri: record.warcTargetURI, payload });
  }
}
