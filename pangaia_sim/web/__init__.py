"""A game in the browser: `pangaia play GAME --web`. The rules stay here, and the page only shows.

serving   the socket, and uvicorn          match    the game under way, and its file
guard     who is answered at all           views    what the page is told of it
app       the requests                     rivals   the agents that the page offers
errands   their work                       counsel  hints and the review
page/     HTML, CSS and JavaScript modules, served as they are
"""
