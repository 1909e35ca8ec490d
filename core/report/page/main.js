// Draws the page. The address names the chosen cluster, so that links and the back button work.
/* global html, readData, readClusters, drawStudy, clusterTable, ClusterView */

function main() {
  const study = readData('study');
  const clusters = readClusters(study);
  const section = document.getElementById('cluster');
  const go = (cluster) => {
    location.hash = `cluster-${cluster.number + 1}`;
    section.scrollIntoView();
  };
  const table = clusterTable(study, clusters, go);
  const step = (cluster, label) => html('button', {disabled: !cluster, onclick: () => go(cluster)},
      label);

  const showCluster = () => {
    const named = clusters[Number(location.hash.replace('#cluster-', '')) - 1];
    const cluster = named || clusters.find((other) => !('error' in other)) || clusters[0];
    if (!cluster) return;
    const controls = clusters.length > 1 && [
      step(clusters[cluster.number - 1], 'Previous'),
      step(clusters[cluster.number + 1], 'Next'),
    ];
    table.reveal(cluster);
    section.replaceChildren(new ClusterView(study, cluster, controls).element);
    if (named) section.scrollIntoView();
  };

  document.getElementById('study').append(drawStudy(study, clusters, table));
  document.getElementById('footer').append(
      `docdyn ${study.version} · tokenizer ${study.tokenizer} · input ${study.digest}`);
  addEventListener('hashchange', showCluster);
  showCluster();
}

main();
