import type { Size } from '../../math/geometry.ts';

/** The keyword under which a PNG stores XMP. */
export const XMP_KEYWORD = 'XML:com.adobe.xmp';

/** Returns the GPano metadata by which viewers recognise an equirectangular image of the whole sphere. */
export function createPanoramaXmp({ width, height }: Size): string {
  const properties = {
    ProjectionType: 'equirectangular',
    UsePanoramaViewer: 'True',
    FullPanoWidthPixels: width,
    FullPanoHeightPixels: height,
    CroppedAreaImageWidthPixels: width,
    CroppedAreaImageHeightPixels: height,
    CroppedAreaLeftPixels: 0,
    CroppedAreaTopPixels: 0,
  };
  return [
    '<x:xmpmeta xmlns:x="adobe:ns:meta/">',
    '<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#">',
    '<rdf:Description rdf:about="" xmlns:GPano="http://ns.google.com/photos/1.0/panorama/">',
    ...Object.entries(properties).map(([name, value]) => `<GPano:${name}>${value}</GPano:${name}>`),
    '</rdf:Description></rdf:RDF></x:xmpmeta>',
  ].join('');
}
