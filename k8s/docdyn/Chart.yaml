apiVersion: v2
name: docdyn
description: A coordinator and workers that recover the order of evolving texts
version: 0.2.0
appVersion: 0.2.0
kubeVersion: ">=1.27.0-0"
