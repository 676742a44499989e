hexsides:
  plowed: {show: across, color: "#ffffff", ink: "#7f9bb3", width: 2, dash: dashes}
