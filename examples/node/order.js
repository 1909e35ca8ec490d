// Prints text files in the order in which they were probably written. The first file is known to
// be the earliest.

import {readFileSync} from 'node:fs';
import {basename} from 'node:path';
import {argv, env} from 'node:process';

import {createClient} from '@connectrpc/connect';
import {createGrpcTransport} from '@connectrpc/connect-node';

import {Job_State} from './build/docdyn/v1/job_pb.js';
import {JobService} from './build/docdyn/v1/job_service_pb.js';

const jobs = createClient(JobService, createGrpcTransport({
  baseUrl: `https://${env.DOCDYN_COORDINATOR}`,
  nodeOptions: {ca: readFileSync(env.DOCDYN_TLS_CA)},
}));
const token = readFileSync(env.DOCDYN_TOKEN_FILE, 'utf8').trim();
const call = {headers: {authorization: `Bearer ${token}`}};

let job = await jobs.createJob({
  documents: argv.slice(2).map(
    (path, i) => ({id: basename(path), text: readFileSync(path, 'utf8'), root: i === 0})),
}, call);

for await (const update of jobs.watchJob({name: job.name}, call)) job = update;
if (job.state !== Job_State.SUCCEEDED || job.failedClusterCount > 0) {
  throw new Error(`${Job_State[job.state]} ${job.error?.message ?? job.messages}`);
}

const parts = [];
for await (const part of jobs.readDocuments({job: job.name}, call)) parts.push(part.documents);
for (const {position, id, wordCount} of parts.flat().sort((a, b) => a.position - b.position)) {
  console.log(`${position}. ${id} (${wordCount} words)`);
}
