import streamlit as st

from pca_workbench.plotly_route import plotly_route
from pca_workbench.server import apologise, lifespan, main

app = st.App(main, lifespan=lifespan, routes=[plotly_route()], on_script_error=apologise)
