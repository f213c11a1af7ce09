// Its own module, so that the bundle holds this one function of isomorphic-git and loads it only when needed.
export { writeObject } from 'isomorphic-git';
