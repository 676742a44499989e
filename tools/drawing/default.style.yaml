# Under every ruleset's own style: looks for names that many games use, and the symbols that any style may use.

hexes:
  level: {show: height}
  height: {show: height}
  elevation: {show: height}
  depth: {show: shade, color: "#9cc7de", symbol: waves, ink: "#5d94b8"}
  woods: {color: "#8fb56f", symbol: thick_trees, ink: "#547f45"}
  forest: {color: "#8fb56f", symbol: firs, ink: "#4a7542"}
  jungle: {color: "#7fb583", symbol: palms}
  orchard: {symbol: rows, ink: "#739c55"}
  brush: {color: "#c3d296", symbol: tufts}
  grain: {color: "#efd981", symbol: stalks, ink: "#c9a945"}
  marsh: {color: "#b3d0ba", symbol: reeds}
  swamp: {color: "#a9c4a8", symbol: reeds}
  water: {color: "#7fb2d4", symbol: swell, ink: "#e6f2f8"}
  lake: {color: "#7fb2d4", symbol: rings, ink: "#e6f2f8"}
  sea: {color: "#6aa0c8", symbol: drifts, ink: "#e6f2f8"}
  river: {color: "#9cc7de", symbol: waves, ink: "#5d94b8"}
  stream: {color: "#b4d7e6", symbol: ripple, ink: "#5d94b8"}
  building: {symbol: houses, ink: "#96694a"}
  village: {symbol: houses, ink: "#96694a"}
  town: {color: "#d5cec0", symbol: houses, ink: "#96694a"}
  city: {color: "#c9c5bd", symbol: hall}
  hill: {color: "#d9c28c", symbol: drifts}
  mountain: {color: "#bfab8f", symbol: peaks}
  rough: {color: "#d3c6a0", symbol: stones, ink: "#a08e68"}
  rubble: {color: "#cdc5b8", symbol: shards}
  sand: {color: "#f1e0aa", symbol: dots, ink: "#c4a860"}
  mud: {color: "#bfa583", symbol: puddles, ink: "#957753"}
  snow: {color: "#fafbfc", symbol: flakes, ink: "#9db4c6"}
  ice: {color: "#e3f2f7", opacity: 0.85, symbol: cracks, ink: "#86b2c8"}
  smoke: {color: "#eeeeee", opacity: 0.7, symbol: cloud, ink: "#66666b"}

hexsides:
  road: {show: across, color: "#f4e7c3", ink: "#8c7549", width: 6.5}
  trail: {show: across, color: "#a08457", width: 1.5, dash: dashes}
  railway: {show: across, color: "#ffffff", ink: "#333333", width: 2.5, dash: blocks}
  river: {color: "#7fb2d4", ink: "#5d94b8", width: 5}
  stream: {color: "#9cc7de", ink: "#5d94b8", width: 2.5}
  wall: {color: "#b5b2ab", ink: "#55534e", width: 3.5, dash: blocks}
  hedge: {color: "#5f9148", width: 5, dash: dots}
  cliff: {color: "#4a3a28", ink: "#4a3a28", width: 8, dash: teeth}

symbols:
  # For hexes: within about 22 of the middle, clear of the label above and the figure below.
  trees:
    fill: M-19-4a7 7 0 1 0 14 0a7 7 0 1 0-14 0M4-6a7 7 0 1 0 14 0a7 7 0 1 0-14 0
      M-6 10a7 7 0 1 0 14 0a7 7 0 1 0-14 0
    light: M-16.5-6a2.5 2.5 0 1 0 5 0a2.5 2.5 0 1 0-5 0M6.5-8a2.5 2.5 0 1 0 5 0a2.5 2.5 0 1 0-5 0
      M-3.5 8a2.5 2.5 0 1 0 5 0a2.5 2.5 0 1 0-5 0
  thick_trees:
    fill: M-22-6a7 7 0 1 0 14 0a7 7 0 1 0-14 0M-7-9a7 7 0 1 0 14 0a7 7 0 1 0-14 0M8-6a7 7 0 1 0 14 0a7 7 0 1 0-14 0
      M-15 9a7 7 0 1 0 14 0a7 7 0 1 0-14 0M2 9a7 7 0 1 0 14 0a7 7 0 1 0-14 0
    light: M-19-8a2 2 0 1 0 4 0a2 2 0 1 0-4 0M-4-11a2 2 0 1 0 4 0a2 2 0 1 0-4 0M11-8a2 2 0 1 0 4 0a2 2 0 1 0-4 0
      M-12 7a2 2 0 1 0 4 0a2 2 0 1 0-4 0M5 7a2 2 0 1 0 4 0a2 2 0 1 0-4 0
  firs:
    fill: M-16-12l7 16h-14zM0-15l7 16h-14zM16-12l7 16h-14zM-8 1l7 16h-14zM8 1l7 16h-14z
  palms:
    line: M-12 6v-12m0 0q-5-4-8 1m8-1q5-4 8 1m-8-1q-2-6-5-5m5 5q2-6 5-5
      M12 4v-12m0 0q-5-4-8 1m8-1q5-4 8 1m-8-1q-2-6-5-5m5 5q2-6 5-5
      M0 17v-12m0 0q-5-4-8 1m8-1q5-4 8 1m-8-1q-2-6-5-5m5 5q2-6 5-5
  thick_palms:
    line: M-17 3v-10m0 0q-4-4-7 1m7-1q4-4 7 1m-7-1q-1-5-4-5m4 5q1-5 4-5
      M0-1v-10m0 0q-4-4-7 1m7-1q4-4 7 1m-7-1q-1-5-4-5m4 5q1-5 4-5
      M17 3v-10m0 0q-4-4-7 1m7-1q4-4 7 1m-7-1q-1-5-4-5m4 5q1-5 4-5
      M-9 19v-10m0 0q-4-4-7 1m7-1q4-4 7 1m-7-1q-1-5-4-5m4 5q1-5 4-5
      M9 19v-10m0 0q-4-4-7 1m7-1q4-4 7 1m-7-1q-1-5-4-5m4 5q1-5 4-5
  rows:
    fill: M-15.5-9a3.5 3.5 0 1 0 7 0a3.5 3.5 0 1 0-7 0M-15.5 2a3.5 3.5 0 1 0 7 0a3.5 3.5 0 1 0-7 0
      M-15.5 13a3.5 3.5 0 1 0 7 0a3.5 3.5 0 1 0-7 0M-3.5-9a3.5 3.5 0 1 0 7 0a3.5 3.5 0 1 0-7 0
      M-3.5 2a3.5 3.5 0 1 0 7 0a3.5 3.5 0 1 0-7 0M-3.5 13a3.5 3.5 0 1 0 7 0a3.5 3.5 0 1 0-7 0
      M8.5-9a3.5 3.5 0 1 0 7 0a3.5 3.5 0 1 0-7 0M8.5 2a3.5 3.5 0 1 0 7 0a3.5 3.5 0 1 0-7 0
      M8.5 13a3.5 3.5 0 1 0 7 0a3.5 3.5 0 1 0-7 0
  tufts:
    line: M-14-2l-3-4m3 4v-6m0 6l3-4M3-7l-3-4m3 4v-6m0 6l3-4M16 2l-3-4m3 4v-6m0 6l3-4M-7 14l-3-4m3 4v-6m0 6l3-4
      M8 13l-3-4m3 4v-6m0 6l3-4
  reeds:
    line: M-13-1l-3-5m3 5v-8m0 8l3-5m-10 5h14m-11 3h8M11-4l-3-5m3 5v-8m0 8l3-5m-10 5h14m-11 3h8
      M0 13l-3-5m3 5v-8m0 8l3-5m-10 5h14m-11 3h8
  stalks:
    line: M-20-4v10M-12-13v28M-4-14v30M4-14v30M12-13v28M20-4v10
  waves:
    line: M-17-8q2.5-3 5 0t5 0t5 0t5 0M-3 1q2.5-3 5 0t5 0t5 0t5 0M-15 10q2.5-3 5 0t5 0t5 0t5 0
  swell:
    line: M-18-7q6 6 12 0q6 6 12 0q6 6 12 0M-18 7q6 6 12 0q6 6 12 0q6 6 12 0
  ripple:
    line: M-15 1q3.75-4 7.5 0t7.5 0t7.5 0t7.5 0
  houses:
    fill: M-18-11h18v13h-18zM3-4h14v19h-14z
    light: M-17-5h16v1h-16zM9.5-3h1v17h-1z
  hall:
    fill: M-17-12h34v14h-12v13h-22z
    light: M-15-5.5h30v1h-30zM-6.5-5h1v18h-1z
  stones:
    fill: M-17-4l5-5 5 4-3 5zM2-11l7 1 1 6-7 1zM12 4l6 1-1 6-6-1zM-7 7l6-2 3 6-7 3z
  boulders:
    fill: M-21-1l6-10 9 4 0 9zM-2-12l11-2 5 9-10 4zM9 3l11-1 0 10-10 3zM-12 8l11-5 6 10-11 5z
  shards:
    line: M-18-6l7 3M-8-12l3 7M4-11l8-1M14-5l4 6M-14 7l6-2M-3 2l6 4M7 13l6-5M-8 15l6-2
    fill: M3-5h4v4h-4zM-20 2h3v3h-3zM0 12h3v3h-3z
  peaks:
    line: M-19 6l8-16 8 16M-11-10l1 9M0 14l9-19 9 19M9-5l1 10
  crosses:
    line: M-13-10v10m-3.5-7h7M0-13v10m-3.5-7h7M13-10v10m-3.5-7h7M-7 5v10m-3.5-7h7M7 5v10m-3.5-7h7
  rings:
    line: M-16-4a5 5 0 1 0 10 0a5 5 0 1 0-10 0M6-6a4 4 0 1 0 8 0a4 4 0 1 0-8 0
      M-2.5 10a5.5 5.5 0 1 0 11 0a5.5 5.5 0 1 0-11 0
  dots:
    fill: M-18.5-5a1.5 1.5 0 1 0 3 0a1.5 1.5 0 1 0-3 0M-1.5-10a1.5 1.5 0 1 0 3 0a1.5 1.5 0 1 0-3 0
      M15.5-5a1.5 1.5 0 1 0 3 0a1.5 1.5 0 1 0-3 0M-12.5 11a1.5 1.5 0 1 0 3 0a1.5 1.5 0 1 0-3 0
      M9.5 11a1.5 1.5 0 1 0 3 0a1.5 1.5 0 1 0-3 0M-1.5 3a1.5 1.5 0 1 0 3 0a1.5 1.5 0 1 0-3 0
  puddles:
    fill: M-19-4a7 3 0 1 0 14 0a7 3 0 1 0-14 0M4-7a7 3 0 1 0 14 0a7 3 0 1 0-14 0
      M-6 10a7 3 0 1 0 14 0a7 3 0 1 0-14 0
  flakes:
    line: M-13-4m0-4v8m-3.5-6l7 4m0-4l-7 4M12-5m0-4v8m-3.5-6l7 4m0-4l-7 4M0 11m0-4v8m-3.5-6l7 4m0-4l-7 4
  drifts:
    line: M-20-4q9-9 18 0m-13 3h8M2-6q9-9 18 0m-13 3h8M-9 12q9-9 18 0m-13 3h8
  cracks:
    line: M-20-2l10-3 6 6 9-9 12 3M-4 1l-2 13M5-8l2-6M6 12l9-5
  bricks:
    line: M-18-9h36M-21 1h42M-18 11h36M-8-9v10M10-9v10M1 1v10M-15 1v10M16 1v10
  hatch:
    line: M-22 4l18-18M-16 14l28-28M-2 16l22-22
  lattice:
    line: M-22 4l18-18M-16 14l28-28M-2 16l22-22M22 4l-18-18M16 14l-28-28M2 16l-22-22
  cloud:
    line: M-14 9a7 7 0 0 1 0-14a10 10 0 0 1 19-2a8 8 0 1 1 7 16z
  channel:
    line: M-20-5q10-5 20 0t20 0M-20 8q10-5 20 0t20 0M-13-7v4M0-5v4M13-3v4M-13 6v-3M0 8v-3M13 10v-3
  vines:
    line: M-17-8h34M-21 2h42M-17 12h34
    fill: M-12.2-8a2.2 2.2 0 1 0 4.4 0a2.2 2.2 0 1 0-4.4 0M-2.2-8a2.2 2.2 0 1 0 4.4 0a2.2 2.2 0 1 0-4.4 0
      M7.8-8a2.2 2.2 0 1 0 4.4 0a2.2 2.2 0 1 0-4.4 0M-17.2 2a2.2 2.2 0 1 0 4.4 0a2.2 2.2 0 1 0-4.4 0
      M-7.2 2a2.2 2.2 0 1 0 4.4 0a2.2 2.2 0 1 0-4.4 0M2.8 2a2.2 2.2 0 1 0 4.4 0a2.2 2.2 0 1 0-4.4 0
      M12.8 2a2.2 2.2 0 1 0 4.4 0a2.2 2.2 0 1 0-4.4 0M-12.2 12a2.2 2.2 0 1 0 4.4 0a2.2 2.2 0 1 0-4.4 0
      M-2.2 12a2.2 2.2 0 1 0 4.4 0a2.2 2.2 0 1 0-4.4 0M7.8 12a2.2 2.2 0 1 0 4.4 0a2.2 2.2 0 1 0-4.4 0
  cross:
    line: M-14-13l28 28M14-13l-28 28
  planks:
    line: M-11-13v26M11-13v26M-11-9h22M-11 9h22

  # For counters: 28 wide and 16 high.
  tank:
    fill: M-13 1h25l2 2-3 4h-22l-3-4zM-7-5h10l2 2h10v1.6h-10v1.6h-13z
    light: M-9.3 4a1.3 1.3 0 1 0 2.6 0a1.3 1.3 0 1 0-2.6 0M-4.3 4a1.3 1.3 0 1 0 2.6 0a1.3 1.3 0 1 0-2.6 0
      M0.7 4a1.3 1.3 0 1 0 2.6 0a1.3 1.3 0 1 0-2.6 0M5.7 4a1.3 1.3 0 1 0 2.6 0a1.3 1.3 0 1 0-2.6 0
  truck:
    fill: M-13-6h15v10h-15zM3-4h5l2 4h3v4h-10zM-9.6 5a2.6 2.6 0 1 0 5.2 0a2.6 2.6 0 1 0-5.2 0
      M5.4 5a2.6 2.6 0 1 0 5.2 0a2.6 2.6 0 1 0-5.2 0
    light: M4.5-2.7h2.7l1.3 2.7h-4z
  halftrack:
    fill: M-13-4h16l3 3h6l1 4h-26zM-13 4h16l-2 3.5h-12zM5.9 5a2.6 2.6 0 1 0 5.2 0a2.6 2.6 0 1 0-5.2 0
  car:
    fill: M-12 0l4-2h14l6 3v3h-24zM-4-6h7v1.5h8v1.2h-8v1.5h-8zM-9.7 5a2.7 2.7 0 1 0 5.4 0a2.7 2.7 0 1 0-5.4 0
      M4.3 5a2.7 2.7 0 1 0 5.4 0a2.7 2.7 0 1 0-5.4 0
  motorcycle:
    line: M-10.4 4a3.4 3.4 0 1 0 6.8 0a3.4 3.4 0 1 0-6.8 0M3.6 4a3.4 3.4 0 1 0 6.8 0a3.4 3.4 0 1 0-6.8 0
      M7 4l-3-9h-3M-7 4l3-5
    fill: M-7-2.5h12l-4 6.5h-4z
  gun:
    fill: M-3.6 4a3.6 3.6 0 1 0 7.2 0a3.6 3.6 0 1 0-7.2 0M-3-2l17-5 .5 1.6-17 5z
    line: M0 3l-13 4.5M3-6l1.5 7
    light: M-1.3 4a1.3 1.3 0 1 0 2.6 0a1.3 1.3 0 1 0-2.6 0
  trailer:
    fill: M-10-4h16v7h-16zM-4.6 5a2.6 2.6 0 1 0 5.2 0a2.6 2.6 0 1 0-5.2 0
    line: M6 2h7
  soldiers:
    fill: M-8.8-5a1.8 1.8 0 1 0 3.6 0a1.8 1.8 0 1 0-3.6 0M-1.8-5a1.8 1.8 0 1 0 3.6 0a1.8 1.8 0 1 0-3.6 0
      M5.2-5a1.8 1.8 0 1 0 3.6 0a1.8 1.8 0 1 0-3.6 0M-9-2.5h4v5l.5 5h-1.7l-.8-4-.8 4h-1.7l.5-5z
      M-2-2.5h4v5l.5 5h-1.7l-.8-4-.8 4h-1.7l.5-5zM5-2.5h4v5l.5 5h-1.7l-.8-4-.8 4h-1.7l.5-5z
  soldier:
    fill: M-2.2-5.5a2.2 2.2 0 1 0 4.4 0a2.2 2.2 0 1 0-4.4 0M-4-2.5h8v5h-1.5l.5 5h-2l-1-4-1 4h-2l.5-5h-1.5z
  machine_gun:
    fill: M-9-4h10v1h11v1.5h-11v1.5h-10z
    line: M-3 0l-6 7M-3 0l7 7
  walker:
    fill: M-2-8h4v2h7v7h-2.5v-4h-2l-1 4 2 3v2.5l1.5 1.5h-4.5v-3.5l-2.5-3-2.5 3v3.5h-4.5l1.5-1.5v-2.5l2-3-1-4h-2v4h-2.5v-7h7z
  hovercraft:
    fill: M-11 3h22a2 2 0 0 1 0 4h-22a2 2 0 0 1 0-4M-11-5h3v4h3l2-3h7l6 6h-21z
  helicopter:
    fill: M-13-3h2l1 2h8q2-2 6-2q6 0 7 5q0 2-3 2h-7l-3-3h-10z
    line: M-7-6h20M3-6v3M-1 7h11
  ship:
    fill: M-13 2h27l-5 5h-20zM-7-2h4v-4h4v4h4v3h-12z
  submarine:
    fill: M-9 0h18a3.5 3.5 0 0 1 0 7h-18l-4-3.5zM-1-4h5v4h-5z
    line: M1-4v-3h3
  dome:
    fill: M-11 4h22v3.5h-22zM-8 3a8 8 0 0 1 14-5l8-3 .6 1.7-7.6 3.3 1 3z
  burst:
    fill: M0-8l2 5 5-3-3 5 5 1-5 2 3 5-5-3-2 5-2-5-5 3 3-5-5-2 5-1-3-5 5 3z
