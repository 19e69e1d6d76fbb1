// Words of the Start step. Each is [English, Chinese].

export default {
  "start.title": ["Your handwriting,\nas a font.", "把你的字，\n做成一套字体"],
  "start.lead": [
    "Photograph pages that you already wrote, or write some on paper or the screen. Get a font of over 8000 Chinese characters in your own hand, for Word and everywhere else.",
    "拍几页写过的字，或者在纸上、屏幕上现写一些，就能得到一套八千多个汉字的手写字体。装进电脑，Word 里也能用。",
  ],
  "start.sample": [
    "A real result from the demo hand, a simulated writer. It never wrote the dotted characters: handfont made them.",
    "用示例字迹（模拟手写）实际生成。加点的字没有写过，是 handfont 补出来的。",
  ],
  "start.sampleAlt": ["A poem set in a font made from the demo hand", "用示例字迹生成的字体排出的一首诗"],
  "start.name": ["Name your font", "给字体起个名字"],
  "start.another": ["Or name a new font", "或者，新建一套字体"],
  "start.defaultName": ["My Handwriting", "我的手写体"],
  "start.go": ["Start writing", "开始写字"],
  "start.terms": [
    "The font is yours to use. If you pass the file on, it must stay free to copy.",
    "字体可以随意自用；如果把字体文件给别人，须允许对方自由复制。",
  ],
  "start.demoLead": ["Want to see it work first?", "想先看看效果？"],
  "start.demo": ["Try the demo hand", "用示例字迹试一试"],
  "start.demoName": ["Demo Hand", "示例字迹"],
  "demo.notice": ["This is the demo hand, not yours.", "现在看到的是示例字迹，不是你的字。"],
  "demo.leave": ["Make my own", "做我自己的"],
  "start.resume": ["Carry on where you left off", "接着上次继续"],
  "start.key": ["This server’s key", "服务器密钥"],
  "start.keyHint": [
    "Ask whoever runs the server, or open the link they gave you.",
    "请向服务器的管理者索取，或直接打开对方给的链接。",
  ],
  "start.time": ["How long it takes", "要花多久"],
  "start.time.1": [
    "Minutes, if you have notes or letters to photograph. Our {pages} sheets, with the {n} most useful characters, take an hour or two. The build then takes about {time}.",
    "有现成的笔记或书信，几分钟就够。写完 {pages} 页字稿（最有用的 {n} 个字）大约一两个小时。之后生成字体约需 {time}。",
  ],
  "start.time.2": [
    "Just {least} characters make a first font. The more you write, the more it looks like you.",
    "只写 {least} 个字也能先做一版。写得越多，越像你的字。",
  ],
  "start.rights": ["What you may do with it", "字体可以怎么用"],
  "start.rights.1": [
    "Use it as you like: letters, documents, print and pictures, for work too.",
    "自己用没有限制：写信、文档、印刷、图片，用于工作也可以。",
  ],
  "start.rights.2": [
    "The font builds on Arphic’s stroke data. If you pass the file on, or put it on a website, it must keep the Arphic Public License and notice that are inside it, and anyone may copy and change it.",
    "字体用到了文鼎的笔画数据。把字体文件给别人或放到网站上时，须保留文件内的文鼎公众授权书和修改说明，并允许任何人复制、修改。",
  ],
  "start.data": ["What is kept", "会保存什么"],
  "start.data.1": [
    "Only the ink of each character, and your fonts. The server reads a photo and throws it away.",
    "只保存每个字的笔迹和生成的字体。照片在服务器上读完即弃。",
  ],
  "start.data.2": [
    "There is no account. Export or delete everything whenever you like.",
    "不用注册，随时可以导出或删除全部数据。",
  ],
};
