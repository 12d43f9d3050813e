"""The GM's screen and the players' view: server-rendered pages over the same commands and views."""
