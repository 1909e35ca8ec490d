// Shows the study, or the cluster that the address names. A lone cluster is shown at once.
/* global address, focusOn, drawCluster, titleOf, readStudy, replace, showTip, corpusPanels */
/* global drawNavigation, drawStudy */

function main() {
  const study = readStudy();
  const view = document.getElementById('view');
  const alone = study.clusterCount === 1;
  let left = null;

  address.watch(['cluster'], () => {
    // The watchers of the last view go with it.
    address.watchers.length = 1;
    const cluster = alone ? study.clusters[0] :
      study.clusters.find((other) => other.cluster === address.get('cluster'));
    replace(view, !cluster ? drawStudy(study) : [
      !alone && drawNavigation(study, cluster), drawCluster(study, cluster),
      alone && corpusPanels(study)]);
    document.title = cluster ? `docdyn: ${titleOf(cluster)}` : 'docdyn report';
    showTip({});
    scrollTo(0, 0);
    const from = left;
    left = cluster;
    if (from && !cluster) address.watch([], () => focusOn(`cluster ${from.number}`));
  });

  document.getElementById('footer').append(
      `docdyn ${study.version} · tokenizer ${study.tokenizer} · input ${study.digest}`);
  addEventListener('popstate', () => address.read());
  addEventListener('resize', () => address.refresh());
  address.read();
}

main();
