// Words of the shell, and words that several steps share. Each is [English, Chinese].

export default {
  steps: ["Steps", "步骤"],
  "step.start": ["Start", "开始"],
  "step.write": ["Write", "书写"],
  "step.upload": ["Upload", "上传"],
  "step.review": ["Review", "检查"],
  "step.build": ["Build", "生成"],
  "step.try": ["Try", "试用"],
  "step.take": ["Take", "下载"],
  otherLanguage: ["中文", "English"],
  "footer.hand": ["Now open: {name}", "当前字体：{name}"],
  "footer.private": [
    "Your writing goes to this server and nowhere else.",
    "你的字迹只发给这台服务器，不去别处。",
  ],

  toWrite: ["Start writing", "去写字"],
  toUpload: ["Upload photos", "上传照片"],
  toReview: ["Review my writing", "检查我的字"],
  toBuild: ["On to the build", "去生成字体"],
  toTry: ["Try the font", "试用字体"],
  toTake: ["Download and install", "下载并安装"],
  writeMore: ["Write {n} more {n|character|characters} first", "还要再写 {n} 个字"],
  printThese: ["Print a sheet of these", "打印这些字的字稿"],
  close: ["Close", "关闭"],
  keepIt: ["Keep it", "先留着"],
  retry: ["Try again", "重试"],
  showMore: ["Show more", "显示更多"],
  or: [" or ", " 或 "],
  page: ["Page {n}", "第 {n} 页"],
  seconds: ["{n} seconds", "{n} 秒"],
  minutes: ["{n} {n|minute|minutes}", "{n} 分钟"],
  retention: [
    " This server erases handwriting that has not changed for {n} {n|day|days}.",
    "这台服务器会删除 {n} 天没有改动的字迹。",
  ],

  loading: ["Opening…", "正在打开…"],
  unreachable: ["The server is not answering", "服务器没有回应"],
  retrying: ["Trying again…", "正在重试…"],
  offline: [
    "No connection to the server. Nothing is lost, and the page will carry on once it is back.",
    "连不上服务器。内容不会丢，恢复后会自动继续。",
  ],
  "offline.unsent": [" {n} {n|character is|characters are} kept on this device.", "有 {n} 个字暂存在本机。"],
  refused: ["The server has not saved {char}. {why}", "“{char}”没能存到服务器。{why}"],
  keepsNothing: [
    "This browser is not keeping anything. Save your private link (“Other device”) before you close the tab.",
    "这个浏览器无法保存记录。关闭页面前，请点“换设备”保存私人链接。",
  ],
  "noHand.title": ["Name your font first", "先给字体起个名字"],
  "noHand.text": [
    "If you began on another device, open your private link from there.",
    "如果已经在别的设备上开始了，请打开那边给出的私人链接。",
  ],
  "noHand.go": ["Go to the start", "回到开始"],
  "gone.title": ["This handwriting is not on the server", "服务器上没有这份字迹"],
  "gone.text": [
    "It was deleted, or the server was started with another data folder. If you have an export, start again and upload it.",
    "它可能已被删除，也可能是服务器换了数据目录。如果导出过备份，重新开始后上传即可。",
  ],
  "gone.forget": ["Forget it on this device", "从本机移除记录"],

  "link.open": ["Other device", "换设备"],
  "link.title": ["Your private link", "我的私人链接"],
  "link.text": [
    "It opens your handwriting and your fonts on any device. There is no account, so keep it somewhere safe.",
    "在任何设备上打开它，都能找回你的字迹和字体。这里没有账号，请把链接收好。",
  ],
  "link.local": [
    "For now only this computer can reach the server. To let your phone in, start it with ",
    "目前只有这台电脑能访问服务器。想用手机，请这样启动：",
  ],
  "link.qr": ["The link as a QR code", "链接的二维码"],
  "link.label": ["Link", "链接"],
  "link.copy": ["Copy", "复制"],
  "link.copied": ["Copied.", "已复制。"],
  "link.copyYourself": ["The link is selected: copy it now.", "链接已选中，请手动复制。"],
  "link.warning": [
    "Anyone who has it can see, change and delete your handwriting.",
    "拿到链接的人都能查看、修改和删除你的字迹。",
  ],
  "link.bad": [
    "That link does not open anything. It may be cut short, or the handwriting was deleted.",
    "这个链接打不开：可能没有复制完整，或者字迹已被删除。",
  ],
};
